#include "tests/support/recording_builder.h"

#include <algorithm>

#include "tests/support/files.h"

namespace jfr {
inline namespace test {
namespace {

StackFrame parse_test_frame(std::string text) {
  StackFrame frame;
  if (const size_t at = text.rfind(" ["); at != std::string::npos && text.ends_with(']')) {
    frame.type = text.substr(at + 2, text.size() - at - 3);
    text.resize(at);
  }
  if (const size_t at = text.find_last_not_of("0123456789");
      at != std::string::npos && at + 1 < text.size() && text[at] == ':') {
    frame.line = std::stoi(text.substr(at + 1));
    text.resize(at);
  }
  if (const size_t at = text.find('('); at != std::string::npos) {
    frame.descriptor = text.substr(at);
    text.resize(at);
  }
  const size_t dot = text.rfind('.');
  if (dot != std::string::npos) frame.class_name = text.substr(0, dot);
  frame.method_name = text.substr(dot + 1);
  return frame;
}

std::vector<Writer::Field> usual_fields_of(const std::string& type) {
  if (type == "jdk.ExecutionSample" || type == "jdk.NativeMethodSample") {
    return {{"sampledThread", "Thread"}, {"stackTrace", "StackTrace"}, {"state", "ThreadState"}};
  }
  return {{"duration", "long"}, {"eventThread", "Thread"}, {"stackTrace", "StackTrace"}};
}

bool has_field_named(const std::vector<Writer::Field>& fields, std::string_view name) {
  return std::any_of(fields.begin(), fields.end(),
                     [&](const Writer::Field& field) { return field.name == name; });
}

}  // namespace

TypedValue bytes_value(int64_t bytes) { return {"long", bytes, {{"DataAmount", "BYTES"}}}; }

TypedValue percentage_value(double fraction) { return {"float", fraction, {{"Percentage"}}}; }

TypedValue contextual_value(TypedValue value) {
  value.annotations.emplace_back("Contextual");
  return value;
}

RecordingBuilder::RecordingBuilder(std::chrono::seconds utc_offset) { next_run(0, utc_offset); }

RecordingBuilder& RecordingBuilder::declare(const std::string& type, const std::vector<Writer::Field>& fields,
                                            const std::vector<Writer::Annotation>& annotations) {
  writer_->declare_event(type, fields, annotations);
  event_types_[type] = fields;
  return *this;
}

RecordingBuilder& RecordingBuilder::event(const std::string& type, const Head& head,
                                          const std::vector<NamedValue>& fields) {
  if (!event_types_.contains(type)) {
    std::vector<Writer::Field> declared = usual_fields_of(type);
    for (const auto& [name, value] : fields) {
      if (!has_field_named(declared, name)) declared.push_back({name, value.type, value.annotations});
    }
    declare(type, declared);
  }
  Writer::Fields values;
  if (head.duration != 0) values.push_back({"duration", head.duration});
  if (!head.thread.empty()) {
    const bool is_sampled = has_field_named(event_types_[type], "sampledThread");
    values.push_back({is_sampled ? "sampledThread" : "eventThread", thread(head.thread).value});
  }
  if (!head.stack.empty()) values.push_back({"stackTrace", stack_trace(head.stack, head.truncated).value});
  for (const auto& [name, value] : fields) values.push_back({name, value.value});
  writer_->add_event(type, time_at(head.at), values);
  return *this;
}

RecordingBuilder& RecordingBuilder::sample(int64_t at, const std::string& thread, const Stack& stack) {
  return event("jdk.ExecutionSample", {.at = at, .thread = thread, .stack = stack},
               {{"state", "STATE_RUNNABLE"}});
}

TypedValue RecordingBuilder::thread(const std::string& name) {
  const int64_t id = thread_ids_.emplace(name, std::ssize(thread_ids_) + 1).first->second;
  return {"Thread", writer_->add_thread(name, id, 100 + id)};
}

TypedValue RecordingBuilder::java_class(const std::string& name) {
  return {"Class", writer_->add_class(name)};
}

TypedValue RecordingBuilder::method(const std::string& frame) {
  const StackFrame parsed = parse_test_frame(frame);
  const std::string descriptor = parsed.descriptor.empty() ? "()V" : parsed.descriptor;
  return {"Method", writer_->add_method(parsed.class_name, parsed.method_name, descriptor)};
}

TypedValue RecordingBuilder::stack_trace(const Stack& stack, bool truncated) {
  std::vector<StackFrame> frames;
  for (const std::string& frame : stack) frames.push_back(parse_test_frame(frame));
  return {"StackTrace", writer_->add_stack_trace(frames, truncated)};
}

RecordingBuilder& RecordingBuilder::next_chunk(std::optional<int64_t> end) {
  writer_->finish_chunk(end ? std::optional(time_at(*end)) : std::nullopt);
  return *this;
}

RecordingBuilder& RecordingBuilder::next_run(int64_t start, std::chrono::seconds utc_offset) {
  bytes();
  event_types_.clear();
  thread_ids_.clear();
  writer_.emplace([this](std::string_view chunk) { bytes_ += chunk; },
                  Writer::Options{.start = time_at(start), .utc_offset = utc_offset});
  return *this;
}

const std::string& RecordingBuilder::bytes() {
  if (writer_) writer_->close();
  writer_.reset();
  return bytes_;
}

std::string RecordingBuilder::write(const std::string& path) { return write_file(path, bytes()); }

}  // namespace test
}  // namespace jfr
