#include "tools/stream/stream_session.h"

#include <algorithm>

#include "libformat/base/text/units.h"
#include "libformat/live/wire.h"
#include "tools/stream/dumper.h"
#include "tools/stream/stream_source.h"

namespace jfr {
namespace {

constexpr int64_t kDefaultDumpInterval = 10 * kNanosPerSecond;

class StreamSession {
 public:
  // What can fail without the JVM comes first.
  StreamSession(const StreamPlan& plan, Console& console) : plan_(plan), console_(console) {
    if (!plan.raw) printer_.emplace(plan.filter, plan.style, plan.quiet ? nullptr : &console.out(), console);
    if (plan.dump_path) {
      dumper_.emplace(*plan.dump_path, plan.dump_policy,
                      std::chrono::nanoseconds(plan.dump_interval_nanos.value_or(kDefaultDumpInterval)),
                      console);
    }
    source_.emplace(plan.source, plan.from_start, plan.settings, signals_, console);
    recording_.emplace(source_->take_feed(),
                       Retention{dumper_.has_value(), plan.bounds.max_age_nanos, plan.bounds.max_size});
    if (plan.raw) wire_.emplace(console.raw_out());
  }

  ExitStatus run() {
    // Dump what was retained even after a failure, since that is when it is needed most.
    std::exception_ptr failure;
    try {
      follow();
      wind_up();
    } catch (const Error&) {
      failure = std::current_exception();
    }
    if (dumper_ && failure && !recording_->retained().empty()) dumper_->dump_on_request(*recording_);
    if (failure) std::rethrow_exception(failure);

    // Ctrl-C reaches both ends of a pipe, and the sender may exit first.
    const auto fault = signals_.interrupts() == 0 ? recording_->feed().fault() : std::nullopt;
    if (fault) console_.warning(*fault);
    if (dumper_) dumper_->finish(*recording_);
    if (dumper_ && dumper_->has_failed()) return kFailed;
    return fault || (printer_ && printer_->has_met_damage()) ? kDamagedInput : kDone;
  }

 private:
  void follow() {
    const auto start = std::chrono::steady_clock::now();
    while (signals_.interrupts() == 0 && !recording_->has_ended()) {
      const std::chrono::nanoseconds left =
          std::chrono::nanoseconds(plan_.duration_nanos.value_or(INT64_MAX)) -
          (std::chrono::steady_clock::now() - start);
      if (left.count() <= 0) return;
      if (signals_.take_user_signal()) answer_user_signal();
      if (!pass_on_next_flush() && !recording_->has_ended()) {
        pause_for(std::min<std::chrono::nanoseconds>(left, std::chrono::milliseconds(kFeedPollMillis)),
                  recording_->feed().descriptor());
      }
      if (dumper_) dumper_->dump_if_due(*recording_);
    }
  }

  void wind_up() {
    // Stopping makes the JVM delete its chunks, so they are read first.
    if (dumper_) recording_->catch_up();
    pass_on_next_flush();
    source_->stop_own_recording();
    if (dumper_) recording_->catch_up();
    pass_on_last_flushes();
    if (wire_) wire_->finish();
    if (!has_seen_news_ && recording_->has_ended() && plan_.source != "-" && !plan_.from_start) {
      console_.note(
          "the JVM has ended, and flushed nothing new; --from-start shows the chunks that are left");
    }
  }

  // A reader that is slower than the JVM would never get to the end.
  void pass_on_last_flushes() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (std::chrono::steady_clock::now() < deadline) {
      if (!pass_on_next_flush()) return;
    }
    if (recording_->next())
      console_.warning("the stream was behind the JVM, so the last flushes were not passed on");
  }

  bool pass_on_next_flush() {
    const std::optional<Flush> flush = recording_->next();
    if (!flush) return false;
    has_seen_news_ = has_seen_news_ || !flush->is_history;
    if (wire_) {
      const RawChunk chunk = flush->chunk.load();
      wire_->write(chunk.header, chunk.bytes.subspan(flush->offset), flush->is_history);
    } else if (!plan_.quiet || plan_.dump_on_match) {
      if (printer_->print(*flush, recording_->feed().name()) && plan_.dump_on_match) dumper_->note_match();
    }
    return true;
  }

  void answer_user_signal() {
    if (dumper_) return dumper_->dump_on_request(*recording_);
    console_.warning("SIGUSR1 asks for a dump, but there is no --dump FILE");
  }

  const StreamPlan& plan_;
  Console& console_;
  Signals signals_;
  std::optional<FlushPrinter> printer_;
  std::optional<Dumper> dumper_;
  std::optional<StreamSource> source_;
  std::optional<LiveRecording> recording_;
  std::optional<WireWriter> wire_;
  bool has_seen_news_ = false;
};

}  // namespace

ExitStatus follow_stream(const StreamPlan& plan, Console& console) {
  return StreamSession(plan, console).run();
}

}  // namespace jfr
