import java.nio.file.Paths;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.Recording;

/** Deadlocks two threads on monitors and two on locks, and records one thread dump to the given file. */
public class Deadlocks {
    static final Phaser allHoldOne = new Phaser(5);

    public static void main(String[] args) throws Exception {
        Object a = new Object();
        Object b = new Object();
        Lock c = new ReentrantLock();
        Lock d = new ReentrantLock();
        start("monitor-1", () -> transfer(a, b));
        start("monitor-2", () -> transfer(b, a));
        start("lock-1", () -> book(c, d));
        start("lock-2", () -> book(d, c));
        allHoldOne.arriveAndAwaitAdvance();
        start("latecomer", () -> transfer(a, b));
        while (!((ReentrantLock) c).hasQueuedThreads() || !((ReentrantLock) d).hasQueuedThreads()) Thread.sleep(10);
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ThreadDump").with("period", "endChunk");
            recording.start();
            Thread.sleep(100);
            recording.stop();
            recording.dump(Paths.get(args[0]));
        }
    }

    static void transfer(Object from, Object to) {
        synchronized (from) {
            allHoldOne.arriveAndAwaitAdvance();
            synchronized (to) {
                System.out.println("unreachable");
            }
        }
    }

    static void book(Lock first, Lock second) {
        first.lock();
        allHoldOne.arriveAndAwaitAdvance();
        second.lock();
    }

    static void start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
