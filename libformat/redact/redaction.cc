#include "libformat/redact/redaction.h"

#include <fmt/core.h>

#include <algorithm>

#include "libformat/redact/metadata_texts.h"
#include "libformat/writer/encoding.h"

namespace jfr {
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

bool is_same_string(const EncodedString& a, const EncodedString& b) {
  return a.tag == b.tag && a.content.size() == b.content.size() &&
         (a.content.data() == b.content.data() ||
          std::equal(a.content.begin(), a.content.end(), b.content.begin()));
}

std::string_view text_of(const EncodedString& string, std::string& scratch) {
  return decode_string(string, scratch, LoneSurrogates::kKeep);
}

std::string encode_text(std::string_view text) {
  constexpr char kSurrogateLead = '\xED';
  std::string encoded;
  if (text.find(kSurrogateLead) == std::string_view::npos) {
    put_string(encoded, text);
  } else {
    put_utf16_string(encoded, text);
  }
  return encoded;
}

EncodedString string_in(const Chunk& chunk, Slot slot) {
  Cursor cursor = chunk.cursor(chunk.pools()[slot].bytes());
  return read_encoded_string(cursor);
}

SecretSpellings collect_from_chunk(const Chunk& chunk, const SecretFinder& finder) {
  SecretSpellings spellings;
  std::vector<EncodedString> recent(kRememberedTexts);
  std::string scratch;
  const TextSites::Visit collect = [&](const TextSite& site) {
    if (site.syntax == TextSyntax::kCodeName) return;
    if (site.secret_key.empty() && site.syntax == TextSyntax::kAny) {
      EncodedString& seen = recent[hash_of_ends(site.string.content) % kRememberedTexts];
      if (is_same_string(std::exchange(seen, site.string), site.string)) return;
    }
    collect_secrets(finder, text_of(site.string, scratch), site.syntax, site.secret_key, spellings);
  };
  TextSites sites(chunk, finder);
  const Metadata& metadata = chunk.metadata();
  chunk.for_each_event_ignoring_selection(
      TypeSet::events(metadata, [&](const Type& type) { return sites.has_sites(type); }), chunk.body(),
      [&](const EventRecord& event) { sites.for_each(*event.type, event.payload.rest(), collect); });
  for (const Type& type : metadata.types()) {
    if (type.kind == Kind::kString) {
      chunk.pools().for_each(type, [&](Slot slot) { collect({.string = string_in(chunk, slot)}); });
    } else if (sites.has_sites(type)) {
      chunk.pools().for_each(type,
                             [&](Slot slot) { sites.for_each(type, chunk.pools()[slot].bytes(), collect); });
    }
  }
  return spellings;
}

}  // namespace

void RedactionTally::add(const std::string& place, const RedactedText& text) {
  for (const std::string& reason : text.reasons) ++counts[{place, reason}];
}

void RedactionTally::add(const RedactionTally& other) {
  for (const auto& [where, count] : other.counts) counts[where] += count;
  kept_names += other.kept_names;
}

SecretSpellings collect_secrets(Input& input, const SecretFinder& finder) {
  using Part = std::pair<SecretSpellings, std::shared_ptr<const Metadata>>;
  SecretSpellings spellings;
  std::shared_ptr<const Metadata> last_metadata;
  input.for_each_chunk(
      [&](const ChunkPtr& chunk) {
        return Part(collect_from_chunk(*chunk, finder), chunk->shared_metadata());
      },
      [&](Part part) {
        spellings.merge(part.first);
        if (std::exchange(last_metadata, part.second) == part.second) return;
        edit_metadata_texts(*part.second, [&](const MetadataText& found) {
          collect_secrets(finder, found.text, TextSyntax::kAny,
                          finder.is_secret_key(found.key) ? found.key : "", spellings);
          return std::nullopt;
        });
      });
  return spellings;
}

SecretSpellings collect_configured_secrets(const Chunk& chunk, const SecretFinder& finder) {
  SecretSpellings spellings;
  std::string scratch;
  TextSites sites(chunk, finder);
  const TypeSet wanted = TypeSet::events(chunk.metadata(), [](const Type& type) {
    return type.is_jdk_event("InitialEnvironmentVariable") || type.is_jdk_event("InitialSystemProperty") ||
           type.is_jdk_event("JVMInformation");
  });
  chunk.for_each_event_ignoring_selection(wanted, chunk.body(), [&](const EventRecord& event) {
    sites.for_each(*event.type, event.payload.rest(), [&](const TextSite& site) {
      collect_secrets(finder, text_of(site.string, scratch), site.syntax, site.secret_key, spellings);
    });
  });
  return spellings;
}

std::optional<std::string> redact_metadata(const Metadata& metadata, const TextRedactor& redactor,
                                           RedactionTally& tally) {
  return edit_metadata_texts(metadata, [&](const MetadataText& found) -> std::optional<std::string> {
    RedactedText result = redactor.finder().is_secret_key(found.key)
                              ? redactor.redact_value(found.text, found.key)
                              : redactor.redact(found.text, TextSyntax::kAny);
    if (result.reasons.empty()) return std::nullopt;
    tally.add(fmt::format("{} (declaration)", found.type_name), result);
    return std::move(result.text);
  });
}

ChunkRedactor::ChunkRedactor(const Chunk& chunk, const TextRedactor& redactor, bool only_counts)
    : chunk_(chunk),
      redactor_(redactor),
      only_counts_(only_counts),
      sites_(chunk, redactor.finder()),
      visit_([this](const TextSite& site) { edit_site(site); }),
      remembered_(kRememberedTexts) {}

const ChunkRedactor::Remembered& ChunkRedactor::redact(const EncodedString& string, TextSyntax syntax) {
  Remembered& entry = remembered_[hash_of_ends(string.content) % kRememberedTexts];
  if (entry.syntax == syntax && is_same_string(entry.string, string)) return entry;
  const std::string_view text = text_of(string, scratch_);
  entry = {string, syntax};
  if (syntax == TextSyntax::kCodeName) {
    entry.is_kept_secret = redactor_.holds_known_secret(text);
  } else {
    entry.result = redactor_.redact(text, syntax);
  }
  // New events are made in buffers that do not last.
  if (!lies_within(string.content, chunk_.bytes())) entry.string = {};
  return entry;
}

uint64_t ChunkRedactor::add_constant(const Type& type, const std::string& encoded) {
  // The JDK takes a key that two chunks share to mean the same, so the key comes from the text.
  constexpr uint64_t kFarFromUsualKeys = uint64_t{1} << 55;
  uint64_t hash = 0;
  for (const char c : encoded) hash = mix_hash(hash + static_cast<uint8_t>(c));
  for (uint64_t key = kFarFromUsualKeys | hash % kFarFromUsualKeys;; ++key) {
    if (chunk_.pools().find(type, key) != kNoSlot) continue;
    if (added_[type.index].try_emplace(key, encoded).first->second == encoded) return key;
  }
}

void ChunkRedactor::edit_site(const TextSite& site) {
  RedactedText whole;
  const RedactedText* result = &whole;
  if (!site.secret_key.empty() && site.syntax != TextSyntax::kCodeName) {
    whole = redactor_.redact_value(text_of(site.string, scratch_), site.secret_key);
  } else {
    const Remembered& entry = redact(site.string, site.syntax);
    tally_.kept_names += entry.is_kept_secret ? 1 : 0;
    result = &entry.result;
  }
  if (result->reasons.empty()) return;
  tally_.add(fmt::format("{}.{}", site.owner->name, site.field->name), *result);
  if (only_counts_) return;

  put_bytes(edited_, {copied_, site.bytes.data()});
  copied_ = site.bytes.data() + site.bytes.size();
  const std::string encoded = encode_text(result->text);
  if (site.field->is_pooled) {
    put_varint(edited_, add_constant(*site.field->type, encoded));
  } else if (site.bytes.front() == static_cast<uint8_t>(StringTag::kPooled)) {
    put_pooled_string(edited_, add_constant(*chunk_.metadata().string_type(), encoded));
  } else {
    edited_ += encoded;
  }
}

std::optional<Bytes> ChunkRedactor::edit(const Type& type, Bytes value) {
  edited_.clear();
  copied_ = value.data();
  sites_.for_each(type, value, visit_);
  if (edited_.empty()) return std::nullopt;
  put_bytes(edited_, {copied_, value.data() + value.size()});
  return bytes_of_encoded(edited_);
}

void ChunkRedactor::count_unreached(const Reachability& reachability) {
  const ConstantPools& pools = chunk_.pools();
  for (Slot slot = 0; slot < pools.size(); ++slot) {
    if (reachability.is_reached(slot)) continue;
    const Type& type = chunk_.metadata().types()[pools[slot].type_index];
    if (!TextSites::is_shared_text(type)) {
      edit(type, pools[slot].bytes());
    } else if (const RedactedText& result = redact(string_in(chunk_, slot), TextSyntax::kAny).result;
               !result.reasons.empty()) {
      tally_.add(fmt::format("{} (unused)", type.name), result);
    }
  }
}

}  // namespace jfr
