/** Collects its garbage once, then idles until its input ends. */
public class Pauses {
  public static void main(String[] arguments) throws Exception {
    System.gc();
    System.out.println("ready");
    System.in.readAllBytes();
  }
}
