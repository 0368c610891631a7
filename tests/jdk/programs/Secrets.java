import java.io.FileOutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import jdk.jfr.Configuration;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Records to args[0] while it leaks secrets, each of which has "Pl4nt" in it. Also serves as an agent. */
public class Secrets {
  @Name("test.Login")
  static class Login extends Event {
    String password;
    String headerName;
    String headerValue;
    String note;
  }

  static volatile double sink;

  public static void premain(String options, Instrumentation instrumentation) {}

  public static void main(String[] args) throws Exception {
    try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
      recording.setName("token=Pl4nt-recording");
      recording.disable("jdk.SystemProcess");
      recording.enable("jdk.JavaExceptionThrow");
      recording.enable("jdk.FileWrite").withoutThreshold();
      recording.enable("test.Login").with("apiKey", "Pl4nt-setting");
      recording.start();
      leakCopies();
      // A second recording ends the chunk, so the copies come before the event that explains them.
      try (Recording rotation = new Recording()) {
        rotation.start();
      }
      leakOriginals();
      for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; ) {
        for (int i = 0; i < 10_000; i++) sink += Math.sqrt(i);
      }
      recording.dump(Path.of(args[0]));
    }
  }

  static void leakCopies() throws Exception {
    Thread thread = new Thread(() -> sink += new Error("refused Pl4nt-field-\u00e9\u20ac").hashCode(), "job " + System.getenv("DB_PASS"));
    thread.start();
    thread.join();
    try (FileOutputStream file = new FileOutputStream(System.getProperty("db.password") + ".txt")) {
      file.write(1);
    }
  }

  static void leakOriginals() throws Exception {
    sink += new IllegalStateException("no jdbc:mysql://app:Pl4nt-url@db/x?secret=Pl4nt-query").hashCode();
    sink += new IllegalStateException("{\"clientSecret\": \"Pl4nt json Pl4nt\"}").hashCode();
    new ProcessBuilder("/bin/sh", "-c", ":", "--token", "Pl4nt-child").start().waitFor();
    // The JVM moves a string that repeats into its pool.
    for (int i = 0; i < 5; i++) {
      Login login = new Login();
      login.password = "Pl4nt-field-\u00e9\u20ac";
      login.headerName = "Authorization";
      login.headerValue = "Pl4nt-header";
      login.note = "sent Bearer Pl4nt-bearer and eyJPl4nt00.eyJPl4nt.Pl4nt";
      login.commit();
    }
  }
}
