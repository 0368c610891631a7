// Redaction takes two passes: the first learns the secrets of the whole recording, the second replaces them.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libformat/input/input.h"
#include "libformat/privacy/redact/text_redactor.h"
#include "libformat/privacy/redact/text_sites.h"
#include "libformat/writer/rewrite/chunk_copy.h"

namespace jfr::privacy {

// Where secrets were found, and never what they are.
struct RedactionTally {
  std::map<std::pair<std::string, std::string>, uint64_t> counts;  // By place and reason.
  uint64_t kept_names = 0;  // Not 0 if a class or method has a secret's value in its name.

  void add(const std::string& place, const RedactedText& text, uint64_t uses = 1);
  void add(const RedactionTally& other);
};

// A frequent event type usually repeats a few texts. The first pass notes a few example events that together
// hold all of that type's texts in a chunk. If no example needs redacting, the second pass skips the type.
struct ExampleEvents {
  uint64_t chunk_size = 0;  // With chunk_start, detects a chunk that changed between the passes.
  int64_t chunk_start = 0;
  std::map<uint32_t, std::vector<size_t>> offsets;  // By type index.
};

struct SecretSurvey {
  SecretSpellings spellings;
  std::map<size_t, ExampleEvents> examples;  // By chunk index.
};

// The first pass. Make it before any selection is applied: an event that is left out still gives its secret
// away.
SecretSurvey survey_secrets(input::Input& input, const SecretFinder& finder);
// For a ChunkObserver: only from the events that it watches.
SecretSpellings collect_watched_secrets(const reader::Chunk& chunk, const SecretFinder& finder);

// A new form of Metadata::bytes(), or nothing if it holds no secret.
std::optional<std::string> redact_metadata(const reader::Metadata& metadata, const TextRedactor& redactor,
                                           RedactionTally& tally);

// The second pass over one chunk. A field that refers to a pooled secret is pointed at a new, redacted
// constant. The old constant is dropped from the copy once nothing refers to it.
class ChunkRedactor : public writer::ValueEditor {
 public:
  // With `only_counts`, values stay as they are.
  ChunkRedactor(const reader::Chunk& chunk, const TextRedactor& redactor, bool only_counts);

  // Adds to clean_types() each type whose examples need no redaction. Optional; call it before edit().
  void pass_over_clean_types(const ExampleEvents& examples);

  std::optional<Bytes> edit(const reader::Type& type, Bytes value) override;
  const reader::TypeSet& clean_types() const override { return clean_types_; }
  const writer::AddedConstants& added_constants() const override { return added_; }

  // Takes over the new constants and the counts of a redactor for another part of the chunk. Returns false,
  // and is of no more use, if the two gave one key to different texts.
  bool take_over(ChunkRedactor& other);

  // Counts what lies in constants that no event leads to. No tool shows them, but they are in the file.
  void count_unreached(const writer::Reachability& reachability);
  // Call it last.
  RedactionTally take_tally();

 private:
  // A text that was lately replaced.
  struct Replacement {
    TextSite site{};  // Without its key.
    std::string key;
    RedactedText result;
    std::string encoded;
    std::string reference;  // To a new constant, once a site has needed one.
    uint64_t uses = 0;      // Not yet in the tally.
  };

  RedactedText redact_site(const TextSite& site);
  // Null if the text stays.
  Replacement* replacement_for(const TextSite& site);
  void add_to_tally(Replacement& replacement);
  bool edit_site(const TextSite& site);
  uint64_t add_constant(const reader::Type& type, const std::string& encoded);

  const reader::Chunk& chunk_;
  const TextRedactor& redactor_;
  bool only_counts_;
  TextSites sites_;
  TextSites::Visit visit_;
  reader::TypeSet clean_types_;
  std::vector<std::unique_ptr<Replacement>> replacements_;  // By a hash of the text.
  std::array<std::string, 256> clean_keys_;                 // Lately seen to hold no secret. By their hash.
  std::map<std::pair<const reader::Type*, const reader::Field*>, uint64_t> zeroed_;  // Not yet in the tally.
  RedactionTally tally_;
  writer::AddedConstants added_;
  std::string scratch_;
  std::string edited_;
  const uint8_t* copied_ = nullptr;  // How far edited_ covers the value.
};

}  // namespace jfr::privacy
