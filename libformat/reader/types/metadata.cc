#include "libformat/reader/types/metadata.h"

#include <fmt/core.h>

#include "libformat/base/error.h"
#include "libformat/base/limits.h"
#include "libformat/base/text/strings.h"
#include "libformat/reader/types/element_tree.h"
#include "libformat/reader/types/meaning.h"
#include "libformat/reader/types/skip.h"

namespace jfr::reader {

class Metadata::Builder {
 public:
  Builder(Metadata& metadata, uint64_t offset)
      : metadata_(metadata), tree_(*metadata.tree_), offset_(offset) {}

  void build() {
    ElementTree::for_each_child(tree_.root(), "metadata", [&](const Element& list) {
      ElementTree::for_each_child(list, "class",
                                  [&](const Element& element) { classes_.push_back(&element); });
    });
    if (classes_.empty()) throw FormatError(offset_, "the metadata declares no types");
    declare_types();
    // Spans point into this vector, so it must never move.
    metadata_.annotations_.reserve(tree_.root().size);
    for (Type& type : metadata_.types_) define_type(type, *classes_[type.index]);
    interpret_types(metadata_.types_);
    plan_skipping(metadata_.types_, offset_);
    metadata_.string_type_ = metadata_.find("java.lang.String");
    ElementTree::for_each_child(tree_.root(), "region", [&](const Element& region) { read_zone(region); });
  }

 private:
  using Element = ElementTree::Element;

  [[gnu::always_inline]] std::optional<std::string_view> attribute(const Element& element,
                                                                   std::string_view name) const {
    return find_attribute(tree_.attributes(element), name);
  }

  [[gnu::always_inline]] std::string_view required(const Element& element, std::string_view name) const {
    if (const auto value = attribute(element, name)) return *value;
    throw FormatError(offset_, fmt::format("a '{}' in the metadata has no '{}'", element.name, name));
  }

  [[gnu::always_inline]] uint64_t required_id(const Element& element, std::string_view name) const {
    if (const auto id = parse_integer(required(element, name))) return static_cast<uint64_t>(*id);
    throw FormatError(offset_,
                      fmt::format("a '{}' in the metadata has a type id that is no number", element.name));
  }

  std::string_view required_name(const Element& element) const {
    const std::string_view name = required(element, "name");
    if (name.size() <= limits::kTypeNameSize) return name;
    throw FormatError(offset_,
                      fmt::format("a '{}' in the metadata has a name longer than the limit of {} bytes",
                                  element.name, limits::kTypeNameSize));
  }

  void declare_types() {
    constexpr uint64_t kSmallIds = 4096;
    // An id that is declared twice keeps its first meaning.
    std::erase_if(classes_, [&](const Element* element) {
      const auto index = static_cast<uint32_t>(metadata_.by_id_.size());
      return metadata_.by_id_.insert(required_id(*element, "id"), index) != index;
    });
    metadata_.types_.resize(classes_.size());
    metadata_.by_small_id_.resize(kSmallIds);
    for (uint32_t index = 0; index < classes_.size(); ++index) {
      Type& type = metadata_.types_[index];
      type.index = index;
      type.id = required_id(*classes_[index], "id");
      type.name = required_name(*classes_[index]);
      if (type.id < kSmallIds) metadata_.by_small_id_[type.id] = &type;
    }
  }

  void define_type(Type& type, const Element& element) {
    type.super_type = attribute(element, "superType").value_or("");
    type.annotations = read_annotations(element);
    size_t field_count = 0;
    ElementTree::for_each_child(element, "field", [&](const Element&) { ++field_count; });
    type.fields.reserve(field_count);
    ElementTree::for_each_child(
        element, "field", [&](const Element& field) { type.fields.push_back(read_field(type, field)); });
    type.is_simple =
        attribute(element, "simpleType").has_value() && field_count == 1 && type.super_type.empty();
  }

  Field read_field(const Type& owner, const Element& element) {
    Field field;
    field.name = required_name(element);
    field.type = metadata_.find(required_id(element, "class"));
    if (field.type == nullptr) {
      throw FormatError(offset_,
                        fmt::format("the type of field {}.{} is not declared", owner.name, field.name));
    }
    // As in the JDK, only the attribute's presence counts, not its value.
    field.is_pooled = attribute(element, "constantPool").has_value();
    field.is_array = attribute(element, "dimension").value_or("0") != "0";
    field.annotations = read_annotations(element);
    return field;
  }

  std::span<const Annotation> read_annotations(const Element& owner) {
    std::vector<Annotation>& all = metadata_.annotations_;
    const size_t first = all.size();
    ElementTree::for_each_child(owner, "annotation", [&](const Element& element) {
      // An annotation of an undeclared type is ignored, since decoding does not depend on it.
      if (const Type* type = metadata_.find(required_id(element, "class"))) {
        all.push_back({type, tree_.attributes(element)});
      }
    });
    return std::span(all).subspan(first);
  }

  void read_zone(const Element& region) {
    constexpr double kWidestZone = 18 * 3600;
    const auto millis = [&](std::string_view name) {
      return static_cast<double>(parse_integer(attribute(region, name).value_or("0")).value_or(0));
    };
    const double seconds = (millis("gmtOffset") + millis("dst")) / 1000;
    metadata_.zone_seconds_ =
        seconds >= -kWidestZone && seconds <= kWidestZone ? static_cast<int32_t>(seconds) : 0;
  }

  Metadata& metadata_;
  const ElementTree& tree_;
  uint64_t offset_;
  std::vector<const Element*> classes_;
};

Metadata::Metadata(Cursor cursor) {
  if (cursor.remaining() > limits::kMetadataSize) {
    cursor.fail(fmt::format("the metadata is larger than the limit of {} MB", limits::kMetadataSize >> 20));
  }
  bytes_.assign(cursor.rest().begin(), cursor.rest().end());
  tree_ = std::make_unique<ElementTree>(Cursor(bytes_, cursor.offset()));
  Builder(*this, cursor.offset()).build();
}

Metadata::~Metadata() = default;

const Type* Metadata::find_large_id(uint64_t id) const {
  const uint32_t index = by_id_.find(id);
  return index == KeyMap::kAbsent ? nullptr : &types_[index];
}

const Type* Metadata::find(std::string_view name) const {
  for (const Type& type : types_) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

}  // namespace jfr::reader
