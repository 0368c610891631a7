import java.lang.management.ManagementFactory;
import java.nio.file.Paths;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/** Deadlocks that the JVM's own report leaves out, or tells only by the threads' names. */
public class Hangs {
  static final CyclicBarrier initialising = new CyclicBarrier(3);

  static class Left {
    static final int VALUE = meet(initialising) + Right.VALUE;
  }

  static class Right {
    static final int VALUE = meet(initialising) + Left.VALUE;
  }

  static class Parent {
    static final int VALUE = meet(initialising) + meet(initialising) + Child.OTHER;
  }

  static class Child extends Parent {
    static final int OTHER = Integer.parseInt("1");
  }

  static int meet(CyclicBarrier barrier) {
    try {
      return barrier.await();
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new IllegalStateException(e);
    }
  }

  static void start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }

  static void lockBoth(Lock first, Lock second, CyclicBarrier barrier) {
    first.lock();
    meet(barrier);
    second.lock();
  }

  static void deadlockTwins() {
    Lock a = new ReentrantLock(), b = new ReentrantLock();
    CyclicBarrier barrier = new CyclicBarrier(2);
    start("twin", () -> lockBoth(a, b, barrier));
    start("twin", () -> lockBoth(b, a, barrier));
  }

  public static void main(String[] args) throws Exception {
    if (args[0].equals("circle")) {
      start("left", () -> System.out.println(Left.VALUE));
      start("right", () -> System.out.println(Right.VALUE));
    } else {
      start("left", () -> System.out.println(Parent.VALUE));
      start("helper", () -> System.out.println(meet(initialising) + meet(initialising)));
      meet(initialising);
      start("right", () -> System.out.println(Child.OTHER));
      Thread.sleep(1000);
    }
    meet(initialising);
    deadlockTwins();
    deadlockTwins();
    for (long[] ids = null; ids == null || ids.length < 4; Thread.sleep(50)) {
      ids = ManagementFactory.getThreadMXBean().findDeadlockedThreads();
    }
    try (Recording recording = new Recording()) {
      recording.enable("jdk.ThreadDump").with("period", "endChunk");
      recording.start();
      recording.stop();
      recording.dump(Paths.get(args[1]));
    }
  }
}
