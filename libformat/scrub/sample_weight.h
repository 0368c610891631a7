#pragma once

#include <string>

#include "libformat/reader/event_record.h"

namespace jfr {

// The field that says how much an event stands for, in the types that have one.
class SampleWeight {
 public:
  explicit SampleWeight(const Type& type);

  bool exists() const { return field_ != kNoField; }
  // 1 if there is no such field.
  long double of(const EventRecord& event) const;
  // The event's payload with another weight.
  std::string reweigh(const EventRecord& event, long double weight) const;

 private:
  long double scale_of(const EventRecord& event) const;

  int field_ = kNoField;
  int scale_field_ = kNoField;  // Where the weight is a factor of a size.
};

}  // namespace jfr
