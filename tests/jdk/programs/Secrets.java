import java.io.FileOutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Configuration;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Records to original.jfr while it leaks the texts of planted.txt; see Secrets.txt. Also serves as an agent. */
public class Secrets {
  @Name("test.Login")
  static class Login extends Event {
    String password;
    String sessionId;
    String headerName;
    String headerValue;
    String note;
  }

  static final List<Process> children = new ArrayList<>();
  static volatile double sink;

  public static void premain(String options, Instrumentation instrumentation) {}

  public static void main(String[] args) throws Exception {
    try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
      recording.enable("jdk.JavaExceptionThrow").with("throttle", "off");
      recording.enable("jdk.FileWrite").withoutThreshold().with("throttle", "off");
      recording.enable("jdk.ThreadDump").with("period", "endChunk");
      recording.start();
      for (String line : Files.readAllLines(Path.of("planted.txt"))) {
        String[] parts = line.split(" ", 2);
        leak(parts[0], parts[1], recording);
      }
      // A second recording ends the chunk, and has the JVM write the name of the first again.
      try (Recording rotation = new Recording()) {
        rotation.start();
      }
      for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; ) {
        for (int i = 0; i < 10_000; i++) sink += Math.sqrt(i);
      }
      recording.dump(Path.of("original.jfr"));
    }
    for (Process child : children) child.getOutputStream().close();
  }

  static void leak(String place, String text, Recording recording) throws Exception {
    switch (place) {
      case "message" -> sink += new IllegalStateException(text).hashCode();
      case "thread" -> {
        Thread thread = new Thread(LockSupport::park, text);
        thread.setDaemon(true);
        thread.start();
      }
      case "file" -> {
        Path path = Path.of(text).toAbsolutePath();
        Files.createDirectories(path.getParent());
        try (FileOutputStream file = new FileOutputStream(path.toFile())) {
          file.write(1);
        }
      }
      case "child" -> {
        // The shell only waits, with the text as its arguments, and so is among the machine's processes too.
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "read line"));
        command.addAll(List.of(text.split(" ")));
        children.add(new ProcessBuilder(command).start());
      }
      case "recording" -> recording.setName(text);
      case "password", "sessionId", "header", "note" -> commitLogins(place, text);
      default -> {}
    }
  }

  // The JVM moves a string that repeats into its pool.
  static void commitLogins(String field, String text) throws Exception {
    for (int i = 0; i < 5; i++) {
      Login login = new Login();
      if (field.equals("header")) {
        login.headerName = text.split(" ")[0];
        login.headerValue = text.split(" ")[1];
      } else {
        Login.class.getDeclaredField(field).set(login, text);
      }
      login.commit();
    }
  }
}
