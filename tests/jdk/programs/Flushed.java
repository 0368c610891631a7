import jdk.jfr.*;

/** Emits 100 events, ends the chunk, emits 50 more, says "ready" and waits to be killed. */
public class Flushed {
    @Name("test.Step")
    static class Step extends Event {
        int number;
    }

    static void emit(int from, int to) {
        for (int number = from; number < to; number++) {
            Step step = new Step();
            step.number = number;
            step.commit();
        }
    }

    public static void main(String[] args) throws Exception {
        new Recording().start();
        emit(0, 100);
        new Recording().start();
        emit(100, 150);
        System.out.println("ready");
        System.in.read();
    }
}
