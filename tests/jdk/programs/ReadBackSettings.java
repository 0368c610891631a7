import java.nio.file.*;
import java.util.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

/** Ends the recording that the JVM started with, writes it to a file, and prints the settings found there. */
public class ReadBackSettings {
    public static void main(String[] args) throws Exception {
        Path file = Paths.get(args[0]);
        Recording recording = FlightRecorder.getFlightRecorder().getRecordings().get(0);
        recording.stop();
        recording.dump(file);
        Map<Long, String> names = new HashMap<>();
        for (EventType type : FlightRecorder.getFlightRecorder().getEventTypes()) {
            names.put(type.getId(), type.getName());
        }
        for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
            if (event.getEventType().getName().equals("jdk.ActiveSetting")) {
                String key = names.get(event.getLong("id")) + "#" + event.getString("name");
                System.out.println(key + "=" + event.getString("value"));
            }
        }
    }
}
