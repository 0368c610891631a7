#include "libformat/privacy/scrub/redacted_source.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "libformat/base/os/thread.h"
#include "libformat/input/file_kind.h"
#include "libformat/privacy/redact/configured_secrets.h"
#include "libformat/privacy/scrub/scrub.h"

namespace jfr::privacy {
namespace {

// One run of scrub(), on a thread of its own, since scrub() pushes its chunks and a source is asked for them.
class ScrubbingPass : private Output {
 public:
  ScrubbingPass(input::Input& original, const SecretSurvey& survey)
      : thread_([this, &original, &survey] { run(original, survey); }) {
    if (!thread_.has_started()) throw Error("cannot start a thread");
  }
  ScrubbingPass(const ScrubbingPass&) = delete;
  ScrubbingPass& operator=(const ScrubbingPass&) = delete;
  ~ScrubbingPass() override {
    const std::lock_guard lock(mutex_);
    is_abandoned_ = true;
    changed_.notify_all();
  }

  // Nothing at the end. Throws what scrub() threw.
  std::optional<reader::RawChunk> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ready_ || has_ended_; });
    if (!ready_ && failure_) std::rethrow_exception(failure_);
    changed_.notify_all();
    return std::exchange(ready_, std::nullopt);
  }

 private:
  void run(input::Input& original, const SecretSurvey& survey) {
    std::exception_ptr failure;
    try {
      const auto on_copied = [this](const reader::Chunk& source) { offer_copy_of(source); };
      scrub(original,
            {.secrets = &SecretFinder::built_in(),
             .rewrites_code_names = true,
             .survey = &survey,
             .on_copied = on_copied},
            this);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    failure_ = failure;
    has_ended_ = true;
    changed_.notify_all();
  }

  void write(std::string_view bytes) override { copy_ += bytes; }

  void offer_copy_of(const reader::Chunk& source) {
    const auto owner = std::make_shared<const std::string>(std::exchange(copy_, {}));
    const Bytes bytes = writer::bytes_of_encoded(*owner);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !ready_ || is_abandoned_; });
    if (is_abandoned_) throw Error("the copy is no longer read");
    ready_ = {reader::ChunkHeader::decode(bytes.first<reader::ChunkHeader::kSize>()), bytes, owner,
              std::make_shared<const reader::Origin>(source.origin()),
              source.offset_of(source.bytes().data())};
    changed_.notify_all();
  }

  std::string copy_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<reader::RawChunk> ready_;
  std::exception_ptr failure_;
  bool has_ended_ = false;
  bool is_abandoned_ = false;
  os::Thread thread_;  // Last, so that the rest is there while it runs.
};

struct DiagnosticsOfOriginal : Diagnostics {
  void note(std::string_view message) override { remarks.emplace_back(reader::DamageLog::kNote, message); }
  void warning(std::string_view message) override {
    remarks.emplace_back(reader::DamageLog::kWarning, message);
  }
  void progress(uint64_t done, uint64_t total) override {
    bytes_done = done;
    bytes_in_all = total;
    checkpoint();
  }

  std::function<void()> checkpoint;
  std::atomic<uint64_t> bytes_done = 0;
  std::atomic<uint64_t> bytes_in_all = 0;
  std::vector<std::pair<reader::DamageLog::Level, std::string>> remarks;
};

class RedactedSource : public input::ChunkSource {
 public:
  RedactedSource(std::unique_ptr<input::ChunkSource> original, size_t jobs, RemovedSecrets& removed,
                 std::function<void()> checkpoint)
      : original_(std::move(original), jobs, told_), removed_(removed) {
    told_.checkpoint = std::move(checkpoint);
    original_.expect_second_pass();
  }

  std::optional<reader::RawChunk> next(reader::DamageLog& damage) override try {
    if (!survey_) survey();
    if (!pass_) pass_.emplace(original_, *survey_);
    std::optional<reader::RawChunk> chunk = pass_->take();
    if (chunk) return chunk;
    for (const std::string& message : original_.damage().messages())
      told_.remarks.emplace_back(reader::DamageLog::kDamage, message);
    for (const auto& [level, remark] : std::exchange(told_.remarks, {})) {
      const std::string message = input::without_quoted_content(remark);
      // The log puts a space between a file's name and a statement.
      const size_t space = message.find(' ');
      damage.remark(level, {message.substr(0, space)}, message.substr(space + 1));
    }
    return std::nullopt;
  } catch (const Error& error) {
    throw Error(input::without_quoted_content(error.what()));
  }

  void rewind() override { pass_.reset(); }
  Progress progress() const override { return {told_.bytes_done, told_.bytes_in_all}; }

 private:
  void survey() {
    const auto note_names = [this](const reader::Chunk& chunk) {
      chunk.for_each_watched_event([&](const reader::EventRecord& event) {
        const std::vector<std::string> names = name_configured_secrets(event);
        const std::lock_guard lock(mutex_);
        for (const std::string& name : names) names_by_jvm_[chunk.jvm().index()].insert(name);
      });
    };
    original_.set_observer({holds_configuration, note_names});
    survey_ = survey_secrets(original_, SecretFinder::built_in());
    original_.set_observer({});
    // The name of one secret may hold the value of another.
    const TextRedactor copies(nullptr, survey_->spellings);
    for (const auto& [jvm, names] : names_by_jvm_) {
      for (const std::string& name : names) {
        const RedactedText redacted = copies.redact(name);
        removed_[jvm].insert(redacted.reasons.empty() ? name : redacted.text);
      }
    }
  }

  std::mutex mutex_;
  RemovedSecrets names_by_jvm_;
  DiagnosticsOfOriginal told_;
  input::Input original_;
  RemovedSecrets& removed_;
  std::optional<SecretSurvey> survey_;
  std::optional<ScrubbingPass> pass_;
};

}  // namespace

std::unique_ptr<input::ChunkSource> open_redacted(std::unique_ptr<input::ChunkSource> original, size_t jobs,
                                                  RemovedSecrets& removed, std::function<void()> checkpoint) {
  return std::make_unique<RedactedSource>(std::move(original), jobs, removed, std::move(checkpoint));
}

}  // namespace jfr::privacy
