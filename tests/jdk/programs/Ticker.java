import java.io.BufferedReader;
import java.io.InputStreamReader;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/**
 * Idles until told what to do, and answers each line of input with "done".
 *
 * <p>"tick N" emits N events that continue one numbered sequence, and "rotate" begins a new chunk.
 */
public class Ticker {
  @Name("test.Tick")
  static class Tick extends Event {
    int number;
  }

  private static int next;

  private static void tick(int count) {
    for (int i = 0; i < count; i++) {
      Tick tick = new Tick();
      tick.number = next++;
      tick.commit();
    }
  }

  private static void rotate() {
    try (Recording recording = new Recording()) {
      recording.start();
    }
  }

  public static void main(String[] arguments) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    System.out.println("ready");
    for (String line; (line = input.readLine()) != null; ) {
      if (line.equals("rotate")) {
        rotate();
      } else {
        tick(Integer.parseInt(line.substring("tick ".length())));
      }
      System.out.println("done");
    }
  }
}
