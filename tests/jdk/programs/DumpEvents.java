import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.StringJoiner;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedObject;
import jdk.jfr.consumer.RecordingFile;

/** Prints every value of the recordings that are named, in the form of tests/support/random_recording.h. */
public class DumpEvents {
    public static void main(String[] paths) throws Exception {
        StringBuilder out = new StringBuilder();
        for (String path : paths) {
            for (RecordedEvent event : RecordingFile.readAllEvents(Path.of(path))) {
                out.append(event.getEventType().getName()).append(' ').append(dump(event)).append('\n');
            }
        }
        System.out.print(out);
    }

    static String dump(Object value) {
        if (value instanceof RecordedObject object) {
            StringJoiner fields = new StringJoiner(",", "{", "}");
            for (ValueDescriptor field : object.getFields()) {
                fields.add(field.getName() + "=" + dumpField(object, field));
            }
            return fields.toString();
        }
        if (value != null && value.getClass().isArray()) {
            StringJoiner elements = new StringJoiner(",", "[", "]");
            for (int i = 0; i < Array.getLength(value); i++) {
                elements.add(dump(Array.get(value, i)));
            }
            return elements.toString();
        }
        if (value instanceof String || value instanceof Character) {
            return "'" + HexFormat.of().formatHex(value.toString().getBytes(StandardCharsets.UTF_8)) + "'";
        }
        if (value instanceof Float || value instanceof Double) {
            double number = ((Number) value).doubleValue();
            return Double.isNaN(number) ? "NaN" : "#" + Long.toHexString(Double.doubleToLongBits(number));
        }
        return String.valueOf(value);
    }

    static String dumpField(RecordedObject object, ValueDescriptor field) {
        String name = field.getName();
        if (has(field, "jdk.jfr.Timespan")) {
            return object.getDuration(name).toNanos() + "ns";
        }
        if (has(field, "jdk.jfr.Timestamp")) {
            return "@" + Duration.between(Instant.EPOCH, object.getInstant(name)).toNanos();
        }
        if (has(field, "jdk.jfr.Unsigned")) {
            return Long.toUnsignedString(object.getLong(name));
        }
        return dump(object.getValue(name));
    }

    static boolean has(ValueDescriptor field, String annotation) {
        return field.getAnnotationElements().stream().anyMatch(a -> a.getTypeName().equals(annotation));
    }
}
