import java.nio.file.Paths;
import jdk.jfr.Configuration;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Usage: Service FOLDER RECORDINGS healthy|collects. Each recording has the requests 1 to 100. */
public class Service {
  @Name("fleet.Request")
  static class Request extends Event {
    int number;
  }

  static void handle(int number) {
    Request request = new Request();
    request.number = number;
    request.commit();
  }

  static void tidyUp() {
    for (int i = 0; i < 3; i++) System.gc();
  }

  public static void main(String[] arguments) throws Exception {
    Configuration settings = Configuration.getConfiguration("default");
    for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
      try (Recording recording = new Recording(settings)) {
        recording.disable("jdk.SystemProcess");
        recording.start();
        for (int number = 1; number <= 100; number++) handle(number);
        if (arguments[2].equals("collects")) tidyUp();
        recording.stop();
        recording.dump(Paths.get(arguments[0], i + ".jfr"));
      }
    }
  }
}
