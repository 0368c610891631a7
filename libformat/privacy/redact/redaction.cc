#include "libformat/privacy/redact/redaction.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/privacy/redact/metadata_texts.h"
#include "libformat/reader/chunk_parts.h"
#include "libformat/writer/encoding.h"

namespace jfr::privacy {
namespace {

constexpr size_t kRememberedTexts = 2048;

// The same on every machine, and of bounded cost.
uint64_t hash_of_ends(Bytes bytes) {
  constexpr size_t kEnd = 64;
  uint64_t hash = bytes.size();
  const auto mix_in = [&](Bytes part) {
    for (; part.size() >= 8; part = part.subspan(8)) hash = mix_hash(hash ^ load_little_endian(part.data()));
    for (const uint8_t byte : part) hash = hash * 257 + byte;
  };
  mix_in(bytes.first(std::min(bytes.size(), kEnd)));
  if (bytes.size() > kEnd) mix_in(bytes.last(std::min(bytes.size() - kEnd, kEnd)));
  return mix_hash(hash);
}

bool is_same_string(const reader::EncodedString& a, const reader::EncodedString& b) {
  return a.tag == b.tag && a.content.size() == b.content.size() &&
         (a.content.data() == b.content.data() ||
          std::equal(a.content.begin(), a.content.end(), b.content.begin()));
}

std::string_view text_of(const reader::EncodedString& string, std::string& scratch) {
  return reader::decode_string(string, scratch, reader::LoneSurrogates::kKeep);
}

std::string encode_text(std::string_view text) {
  constexpr char kSurrogateLead = '\xED';
  std::string encoded;
  if (text.find(kSurrogateLead) == std::string_view::npos) {
    writer::put_string(encoded, text);
  } else {
    writer::put_utf16_string(encoded, text);
  }
  return encoded;
}

reader::EncodedString string_in(const reader::Chunk& chunk, reader::Slot slot) {
  Cursor cursor = chunk.cursor(chunk.pools()[slot].bytes());
  return reader::read_encoded_string(cursor);
}

struct SeenEvents {
  size_t count = 0;
  size_t covered = 0;  // Those that could be read, and have no text that the examples lack.
  std::vector<size_t> examples;
};

// Learns secrets from the texts of one chunk.
class ChunkCollector {
 public:
  ChunkCollector(const reader::Chunk& chunk, const SecretFinder& finder)
      : chunk_(chunk), finder_(finder), sites_(chunk, &finder, false), visit_([this](const TextSite& site) {
          const std::string number = site.number != 0 ? std::to_string(site.number) : "";
          collect_secrets(finder_, number.empty() ? text_of(site.string, scratch_) : std::string_view(number),
                          site.context, spellings_);
          return true;
        }) {}

  reader::TypeSet types_with_texts() {
    return reader::TypeSet::events(chunk_.metadata(),
                                   [&](const reader::Type& type) { return sites_.has_sites(type); });
  }

  // Returns false if earlier events held all of its texts.
  bool read(const reader::EventRecord& event) {
    return sites_.for_each(*event.type, event.payload.rest(), visit_);
  }

  // By type index.
  std::vector<SeenEvents> read_events(const reader::TypeSet& wanted, reader::RecordRange records) {
    constexpr size_t kMostExamples = 100;
    std::vector<SeenEvents> by_type(chunk_.metadata().types().size());
    chunk_.for_each_record_of(wanted, records, [&](reader::Record& record, const reader::Type& type) {
      SeenEvents& seen = by_type[type.index];
      ++seen.count;
      const bool has_new_text = read(chunk_.event_in(record, type));
      if (has_new_text && seen.examples.size() == kMostExamples) return;
      if (has_new_text) seen.examples.push_back(static_cast<size_t>(record.begin - chunk_.bytes().data()));
      const size_t alike = sites_.pass_settled(type, record, records);
      seen.count += alike;
      seen.covered += 1 + alike;
    });
    return by_type;
  }

  void read_constants() {
    const reader::ConstantPools& pools = chunk_.pools();
    for (const reader::Type& type : chunk_.metadata().types()) {
      if (type.kind == reader::Kind::kString) {
        pools.for_each(type, [&](reader::Slot slot) { visit_({.string = string_in(chunk_, slot)}); });
      } else if (sites_.has_sites(type)) {
        pools.for_each(type, [&](reader::Slot slot) { sites_.for_each(type, pools[slot].bytes(), visit_); });
      }
    }
  }

  SecretSpellings take_spellings() { return std::move(spellings_); }

 private:
  const reader::Chunk& chunk_;
  const SecretFinder& finder_;
  TextSites sites_;
  TextSites::Visit visit_;
  SecretSpellings spellings_;
  std::string scratch_;
};

SecretSurvey survey_chunk(const reader::Chunk& chunk, const SecretFinder& finder) {
  constexpr size_t kFrequent = 1000;
  ChunkCollector of_constants(chunk, finder);
  const reader::TypeSet wanted = of_constants.types_with_texts();
  auto parts =
      reader::scan_in_parts(chunk, writer::least_rewritten_part(chunk), [&](reader::RecordRange records) {
        ChunkCollector collector(chunk, finder);
        std::vector<SeenEvents> by_type = collector.read_events(wanted, records);
        return std::pair(std::move(by_type), collector.take_spellings());
      });
  of_constants.read_constants();
  SecretSurvey survey{of_constants.take_spellings()};
  for (auto& part : parts) survey.spellings.merge(part.second);
  ExampleEvents found{chunk.bytes().size(), chunk.header().start_nanos};
  for (const reader::Type& type : chunk.metadata().types()) {
    SeenEvents all;
    for (const auto& part : parts) {
      const SeenEvents& seen = part.first[type.index];
      all.count += seen.count;
      all.covered += seen.covered;
      all.examples.insert(all.examples.end(), seen.examples.begin(), seen.examples.end());
    }
    if (all.count >= kFrequent && all.covered == all.count)
      found.offsets.emplace(type.index, std::move(all.examples));
  }
  if (!found.offsets.empty()) survey.examples.emplace(chunk.index(), std::move(found));
  return survey;
}

}  // namespace

void RedactionTally::add(const std::string& place, const RedactedText& text, uint64_t uses) {
  for (const std::string& reason : text.reasons) counts[{place, reason}] += uses;
}

void RedactionTally::add(const RedactionTally& other) {
  // A program may make up a new key for every event.
  constexpr size_t kMostRows = 500;
  for (const auto& [where, count] : other.counts) {
    const bool has_row = counts.size() < kMostRows || counts.contains(where);
    counts[has_row ? where : std::pair(where.first, std::string("other reasons"))] += count;
  }
  kept_names += other.kept_names;
}

SecretSurvey survey_secrets(input::Input& input, const SecretFinder& finder) {
  using Part = std::pair<SecretSurvey, std::shared_ptr<const reader::Metadata>>;
  SecretSurvey survey;
  std::shared_ptr<const reader::Metadata> last_metadata;
  input.for_each_chunk(
      [&](const reader::ChunkPtr& chunk) {
        return Part(survey_chunk(*chunk, finder), chunk->shared_metadata());
      },
      [&](Part part) {
        survey.spellings.merge(part.first.spellings);
        survey.examples.merge(part.first.examples);
        if (std::exchange(last_metadata, part.second) == part.second) return;
        edit_metadata_texts(*part.second, [&](const MetadataText& found) {
          collect_secrets(finder, found.text, {.key = found.key}, survey.spellings);
          return std::nullopt;
        });
      });
  return survey;
}

SecretSpellings collect_watched_secrets(const reader::Chunk& chunk, const SecretFinder& finder) {
  ChunkCollector collector(chunk, finder);
  chunk.for_each_watched_event([&](const reader::EventRecord& event) { collector.read(event); });
  return collector.take_spellings();
}

std::optional<std::string> redact_metadata(const reader::Metadata& metadata, const TextRedactor& redactor,
                                           RedactionTally& tally) {
  return edit_metadata_texts(metadata, [&](const MetadataText& found) -> std::optional<std::string> {
    RedactedText result = redactor.redact(found.text, {.key = found.key});
    if (result.reasons.empty()) return std::nullopt;
    tally.add(fmt::format("{} (declaration)", found.type_name), result);
    return std::move(result.text);
  });
}

ChunkRedactor::ChunkRedactor(const reader::Chunk& chunk, const TextRedactor& redactor, bool only_counts)
    : chunk_(chunk),
      redactor_(redactor),
      only_counts_(only_counts),
      sites_(chunk, redactor.finder(), redactor.knows_secrets() || redactor.rewrites_code_names()),
      visit_([this](const TextSite& site) { return edit_site(site); }),
      clean_types_(chunk.metadata()),
      replacements_(kRememberedTexts) {}

void ChunkRedactor::pass_over_clean_types(const ExampleEvents& examples) {
  if (examples.chunk_size != chunk_.bytes().size() || examples.chunk_start != chunk_.header().start_nanos)
    return;
  for (const auto& [index, offsets] : examples.offsets) {
    const reader::Type& type = chunk_.metadata().types()[index];
    bool is_clean = chunk_.pools().count(type) == 0;
    const TextSites::Visit try_site = [&](const TextSite& site) {
      // The survey chose its examples without a look at the names of code.
      if (site.context.syntax == TextSyntax::kCodeName && redactor_.rewrites_code_names()) is_clean = false;
      is_clean = is_clean && site.number == 0 &&
                 redactor_.redact(text_of(site.string, scratch_), site.context).reasons.empty();
      return false;
    };
    for (const size_t offset : offsets)
      sites_.for_each(type, chunk_.event_at(chunk_.bytes().data() + offset).payload.rest(), try_site);
    if (is_clean) clean_types_.add(type);
  }
}

RedactedText ChunkRedactor::redact_site(const TextSite& site) {
  const std::string_view text = text_of(site.string, scratch_);
  const auto [syntax, key] = site.context;
  RedactedText result = redactor_.redact(text, site.context);
  if (key.empty() || key == site.field->name || syntax == TextSyntax::kThreadName) return result;

  // A key in the field beside the text is redacted too, and --check will judge the text under what is left.
  std::string& clean_key = clean_keys_[std::hash<std::string_view>()(key) % clean_keys_.size()];
  if (clean_key == key) return result;
  const RedactedText later_key = redactor_.redact(key);
  if (later_key.reasons.empty()) {
    clean_key = key;
    return result;
  }
  RedactedText again = redactor_.redact(result.reasons.empty() ? text : std::string_view(result.text),
                                        {syntax, later_key.text});
  if (again.reasons.empty()) return result;
  again.reasons.insert(again.reasons.end(), result.reasons.begin(), result.reasons.end());
  return again;
}

ChunkRedactor::Replacement* ChunkRedactor::replacement_for(const TextSite& site) {
  std::unique_ptr<Replacement>& entry = replacements_[hash_of_ends(site.string.content) % kRememberedTexts];
  if (entry && entry->site.field == site.field && entry->key == site.context.key &&
      is_same_string(entry->site.string, site.string)) {
    return entry.get();
  }
  RedactedText result = redact_site(site);
  if (result.reasons.empty()) return nullptr;
  if (entry) add_to_tally(*entry);
  entry = std::make_unique<Replacement>();
  // New events are made in buffers that do not last.
  const bool lasts = lies_within(site.string.content, chunk_.bytes());
  entry->site = {
      .owner = site.owner, .field = site.field, .string = lasts ? site.string : reader::EncodedString()};
  entry->key = site.context.key;
  entry->encoded = encode_text(result.text);
  entry->result.reasons = std::move(result.reasons);
  return entry.get();
}

void ChunkRedactor::add_to_tally(Replacement& replacement) {
  tally_.add(fmt::format("{}.{}", replacement.site.owner->name, replacement.site.field->name),
             replacement.result, std::exchange(replacement.uses, 0));
}

RedactionTally ChunkRedactor::take_tally() {
  for (const std::unique_ptr<Replacement>& entry : replacements_) {
    if (entry) add_to_tally(*entry);
  }
  for (const auto& [place, count] : std::exchange(zeroed_, {}))
    tally_.counts[{fmt::format("{}.{}", place.first->name, place.second->name), "secret number, set to 0"}] +=
        count;
  return std::move(tally_);
}

uint64_t ChunkRedactor::add_constant(const reader::Type& type, const std::string& encoded) {
  // The JDK takes a key that two chunks share to mean the same, so the key comes from the text.
  constexpr uint64_t kFarFromUsualKeys = uint64_t{1} << 55;
  uint64_t hash = 0;
  for (const char c : encoded) hash = mix_hash(hash + static_cast<uint8_t>(c));
  for (uint64_t key = kFarFromUsualKeys | hash % kFarFromUsualKeys;; ++key) {
    if (chunk_.pools().find(type, key) != reader::kNoSlot) continue;
    if (added_[type.index].try_emplace(key, encoded).first->second == encoded) return key;
  }
}

bool ChunkRedactor::edit_site(const TextSite& site) {
  if (site.context.syntax == TextSyntax::kCodeName && !redactor_.rewrites_code_names()) {
    tally_.kept_names += redactor_.holds_known_secret(text_of(site.string, scratch_)) ? 1 : 0;
    return true;
  }
  if (site.number != 0) {
    ++zeroed_[{site.owner, site.field}];
    if (only_counts_) return false;
    writer::put_bytes(edited_,
                      {std::exchange(copied_, site.bytes.data() + site.bytes.size()), site.bytes.data()});
    writer::put_varint(edited_, 0);
    return false;
  }
  Replacement* const replacement = replacement_for(site);
  if (replacement == nullptr) return true;
  ++replacement->uses;
  if (only_counts_) return false;

  writer::put_bytes(edited_, {copied_, site.bytes.data()});
  copied_ = site.bytes.data() + site.bytes.size();
  std::string& reference = replacement->reference;
  if (site.field->is_pooled) {
    if (reference.empty())
      writer::put_varint(reference, add_constant(*site.field->type, replacement->encoded));
    edited_ += reference;
  } else if (site.bytes.front() == static_cast<uint8_t>(reader::StringTag::kPooled)) {
    if (reference.empty())
      writer::put_pooled_string(reference,
                                add_constant(*chunk_.metadata().string_type(), replacement->encoded));
    edited_ += reference;
  } else {
    edited_ += replacement->encoded;
  }
  return false;
}

std::optional<Bytes> ChunkRedactor::edit(const reader::Type& type, Bytes value) {
  edited_.clear();
  copied_ = value.data();
  sites_.for_each(type, value, visit_);
  if (edited_.empty()) return std::nullopt;
  writer::put_bytes(edited_, {copied_, value.data() + value.size()});
  return writer::bytes_of_encoded(edited_);
}

bool ChunkRedactor::take_over(ChunkRedactor& other) {
  tally_.add(other.take_tally());
  for (const auto& [type, constants] : other.added_) {
    for (const auto& [key, encoded] : constants) {
      if (added_[type].try_emplace(key, encoded).first->second != encoded) return false;
    }
  }
  return true;
}

void ChunkRedactor::count_unreached(const writer::Reachability& reachability) {
  const reader::ConstantPools& pools = chunk_.pools();
  for (reader::Slot slot = 0; slot < pools.size(); ++slot) {
    if (reachability.is_reached(slot)) continue;
    const reader::Type& type = chunk_.metadata().types()[pools[slot].type_index];
    if (!TextSites::is_shared_text(type)) {
      edit(type, pools[slot].bytes());
    } else if (const RedactedText result = redactor_.redact(text_of(string_in(chunk_, slot), scratch_));
               !result.reasons.empty()) {
      tally_.add(fmt::format("{} (unused)", type.name), result);
    }
  }
}

}  // namespace jfr::privacy
