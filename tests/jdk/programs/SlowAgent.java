/** Holds up a JVM's start, as a monitoring agent does, until a line of input comes. */
public class SlowAgent {
  public static void premain(String options) throws Exception {
    System.out.println("starting");
    System.in.read();
  }
}
