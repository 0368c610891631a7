#include "tests/support/random_recording.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <vector>

#include "jfr/writer.h"
#include "libformat/base/text/unicode.h"

namespace jfr {
inline namespace test {
namespace {

using std::chrono::nanoseconds;

std::string dump_text(std::string_view text) {
  std::string dump = "'";
  for (const char byte : text) dump += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return dump + "'";
}

std::string dump_floating(double number) {
  return std::isnan(number) ? "NaN" : fmt::format("#{:x}", std::bit_cast<uint64_t>(number));
}

void add_to_dump(std::string& list, const std::string& item) { list += (list.empty() ? "" : ",") + item; }

std::string dump_value(const Value& value) {
  std::string list;
  switch (value.kind()) {
    case Value::Kind::kNull:
      return "null";
    case Value::Kind::kBool:
      return value.as_bool().value() ? "true" : "false";
    case Value::Kind::kInteger:
      return std::to_string(value.as_integer().value());
    case Value::Kind::kUnsigned:
      return std::to_string(value.as_unsigned().value());
    case Value::Kind::kDouble:
      return dump_floating(value.as_double().value());
    case Value::Kind::kString:
      return dump_text(value.as_string().value());
    case Value::Kind::kDuration:
      return fmt::format("{}ns", value.as_duration().value().count());
    case Value::Kind::kTime:
      return fmt::format("@{}", value.as_time().value().time_since_epoch().count());
    case Value::Kind::kArray:
      for (const Value& element : value.elements()) add_to_dump(list, dump_value(element));
      return '[' + list + ']';
    case Value::Kind::kStruct:
      break;
  }
  for (const std::string_view name : value.field_names()) {
    add_to_dump(list, fmt::format("{}={}", name, dump_value(value[name])));
  }
  return '{' + list + '}';
}

class RecordingGenerator {
 public:
  explicit RecordingGenerator(uint64_t seed)
      : random_(seed),
        package_(fmt::format("seed{}", seed)),
        writer_([this](std::string_view chunk) { result_.bytes += chunk; },
                {.chunk_size = size_t{1} << (9 + seed % 5)}) {}

  RandomRecording generate() {
    // Types that are declared late change the metadata between chunks.
    for (int round = 0; round < 3; ++round) {
      for (int i = 0; i < 2; ++i) declare_value_type();
      declare_event_type();
      for (int i = 0; i < 10; ++i) add_event();
    }
    writer_.close();
    return result_;
  }

 private:
  struct Made {
    Writer::Value value;
    std::string dump;
  };
  enum class Form { kStruct, kConstant, kEnum, kEvent };
  struct Shape {
    Form form;
    std::vector<Writer::Field> fields;
    bool holds_floating = false;
  };

  uint64_t below(uint64_t bound) { return random_() % bound; }
  // Of any width, so that varints of every length occur.
  uint64_t bits() {
    const uint64_t shift = below(64);
    const uint64_t pattern = below(4) == 0 ? uint64_t{1} << shift : random_() >> shift;
    return below(3) == 0 ? ~pattern : pattern;
  }

  std::vector<Writer::Field> random_fields() {
    static const std::vector<Writer::Field> kScalars{
        {"", "boolean"},
        {"", "byte"},
        {"", "char"},
        {"", "short"},
        {"", "int"},
        {"", "long"},
        {"", "float"},
        {"", "double"},
        {"", "String"},
        {"", "String"},
        {"", "byte", {{"Unsigned"}}},
        {"", "short", {{"Unsigned"}}},
        {"", "int", {{"Unsigned"}}},
        {"", "long", {{"Unsigned"}}},
        {"", "long", {{"Timespan", "TICKS"}}},
        {"", "long", {{"Timespan", "MICROSECONDS"}}},
        {"", "long", {{"Timestamp", "TICKS"}}},
        {"", "long", {{"Timestamp", "MILLISECONDS_SINCE_EPOCH"}}},
    };
    std::vector<Writer::Field> fields(1 + below(6));
    for (size_t i = 0; i < fields.size(); ++i) {
      Writer::Field& field = fields[i];
      field = kScalars[below(kScalars.size())];
      if (!value_types_.empty() && below(3) == 0) field = {"", value_types_[below(value_types_.size())]};
      if (field.annotations.empty() && below(4) == 0) field.type += "[]";
      field.name = fmt::format("f{}", i);
    }
    return fields;
  }

  void declare_value_type() {
    const std::string name = fmt::format("{}.Type{}", package_, shapes_.size());
    Shape& shape = shapes_[name] = {static_cast<Form>(below(3)), random_fields()};
    for (const Writer::Field& field : shape.fields) {
      const std::string type = field.type.substr(0, field.type.find('['));
      shape.holds_floating |=
          type == "float" || type == "double" || (shapes_.contains(type) && shapes_[type].holds_floating);
    }
    if (shape.holds_floating) shape.form = Form::kStruct;
    if (shape.form == Form::kStruct) writer_.declare_struct(name, shape.fields);
    if (shape.form == Form::kConstant) writer_.declare_constant_type(name, shape.fields);
    if (shape.form == Form::kEnum) writer_.declare_enum(name);
    value_types_.push_back(name);
  }

  void declare_event_type() {
    const std::string name = fmt::format("{}.Event{}", package_, shapes_.size());
    const Shape& shape = shapes_[name] = {Form::kEvent, random_fields()};
    writer_.declare_event(name, shape.fields);
    event_types_.push_back(name);
  }

  void add_event() {
    now_ += 1 + static_cast<int64_t>(below(1'000'000'000));
    const std::string& type = event_types_[below(event_types_.size())];
    std::string dump = fmt::format("startTime=@{}", now_);
    writer_.add_event(type, TimePoint(nanoseconds(now_)), make_fields(shapes_[type], dump));
    result_.dump += fmt::format("{} {{{}}}\n", type, dump);
  }

  Writer::Fields make_fields(const Shape& shape, std::string& dump) {
    Writer::Fields values;
    for (const Writer::Field& field : shape.fields) {
      const Made made = field.annotations.empty() ? make(field.type) : make_annotated(field);
      add_to_dump(dump, field.name + '=' + made.dump);
      values.insert(values.begin() + static_cast<int64_t>(below(values.size() + 1)),
                    {field.name, made.value});
    }
    return values;
  }

  char32_t code_point(char32_t bound) {
    const auto chosen = static_cast<char32_t>(below(bound));
    return is_surrogate(chosen) ? U'x' : chosen;
  }

  Made make_text() {
    static constexpr std::array<char32_t, 4> kBounds{0x80, 0x100, 0x10000, 0x110000};
    const char32_t bound = kBounds[below(kBounds.size())];
    std::string text;
    for (uint64_t left = below(below(8) == 0 ? 150 : 6); left > 0; --left)
      append_utf8(text, code_point(bound));
    return {text, dump_text(text)};
  }

  template <class Integer>
  Made make_integer() {
    const auto number = static_cast<Integer>(bits());
    return {number, std::to_string(number)};
  }

  Made make_annotated(const Writer::Field& field) {
    const Writer::Annotation& annotation = field.annotations.front();
    if (annotation.type == "Unsigned") {
      if (field.type == "byte") return make_integer<uint8_t>();
      if (field.type == "short") return make_integer<uint16_t>();
      return field.type == "int" ? make_integer<uint32_t>() : make_integer<uint64_t>();
    }
    const bool is_ticks = annotation.values.front() == "TICKS";
    int64_t nanos = static_cast<int64_t>(below(uint64_t{1} << 50)) - (int64_t{1} << 49);
    if (annotation.type == "Timespan") {
      return {nanoseconds(nanos), fmt::format("{}ns", is_ticks ? nanos : nanos / 1000 * 1000)};
    }
    nanos += now_;
    return {TimePoint(nanoseconds(nanos)), fmt::format("@{}", is_ticks ? nanos : nanos - nanos % 1'000'000)};
  }

  Made make_array(const std::string& type) {
    const bool is_declared = shapes_.contains(type);
    Writer::Array elements;
    std::string dump;
    for (uint64_t left = below(is_declared ? 3 : 20); left > 0; --left) {
      const Made element = make(type);
      if (is_declared && shapes_[type].form == Form::kConstant && element.dump == "null") continue;
      elements.push_back(element.value);
      add_to_dump(dump, element.dump);
    }
    return {elements, '[' + dump + ']'};
  }

  Made make(const std::string& type) {
    if (type.ends_with("[]")) return make_array(type.substr(0, type.size() - 2));
    if (type == "boolean") return below(2) == 0 ? Made{true, "true"} : Made{false, "false"};
    if (type == "byte") return make_integer<int8_t>();
    if (type == "short") return make_integer<int16_t>();
    if (type == "int") return make_integer<int32_t>();
    if (type == "long") return make_integer<int64_t>();
    if (type == "char") {
      const char32_t unit = code_point(0x10000);
      std::string text;
      append_utf8(text, unit);
      return {unit, dump_text(text)};
    }
    if (type == "float" || type == "double") {
      const double number = type == "float" ? std::bit_cast<float>(static_cast<uint32_t>(bits()))
                                            : std::bit_cast<double>(bits());
      return {number, dump_floating(number)};
    }
    return make_composite(type);
  }

  Made make_composite(const std::string& type) {
    const Shape shape = type == "String" ? Shape{Form::kEnum} : shapes_[type];
    const bool can_be_constant = shape.form != Form::kStruct;
    if (can_be_constant && below(8) == 0) return {nullptr, "null"};
    // Constants that recur, also in later chunks.
    if (const auto& earlier = constants_[type]; !earlier.empty() && below(3) == 0) {
      return earlier[below(earlier.size())];
    }
    Made made;
    if (shape.form == Form::kEnum) {
      made = make_text();
    } else {
      made.value = make_fields(shape, made.dump);
      made.dump = '{' + made.dump + '}';
    }
    if (can_be_constant && below(2) == 0) {
      made.value = writer_.add_constant(type, made.value);
      constants_[type].push_back(made);
    }
    return made;
  }

  std::mt19937_64 random_;
  std::string package_;
  RandomRecording result_;
  Writer writer_;
  int64_t now_ = 1'700'000'000'000'000'000;
  std::map<std::string, Shape> shapes_;
  std::vector<std::string> value_types_;
  std::vector<std::string> event_types_;
  std::map<std::string, std::vector<Made>> constants_;
};

}  // namespace

RandomRecording random_recording(uint64_t seed) { return RecordingGenerator(seed).generate(); }

std::string dump_event(const Event& event) {
  return fmt::format("{} {}\n", event.type_name(), dump_value(event.fields()));
}

}  // namespace test
}  // namespace jfr
