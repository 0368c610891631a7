// What the waits in one chunk waited for: a remote host, a file or an object.
#pragma once

#include <map>

#include "libformat/model/rest.h"
#include "views/analysis/samples/samples.h"

namespace jfr::analysis {

class WaitPeers {
 public:
  // The fields of an event type that name the peer.
  struct Fields {
    Fields(const reader::Type& type, model::Activity activity);

    int port = reader::kNoField;
    int object = reader::kNoField;
    int name = reader::kNoField;  // A host or a path.
    int address = reader::kNoField;
  };

  // Returns the id of the peer's name, if that is wanted. The wait's stack and thread are still slots.
  uint32_t add(const reader::EventRecord& event, const Fields& fields, const Sample& wait, bool wants_name);
  // Returns the new id of each of the names in `later`.
  std::vector<uint32_t> add(WaitPeers&& later);

  // Fills in everything but WaitContext::shape.
  WaitContext context_of(reader::Slot stack, uint32_t name) const;

 private:
  std::map<reader::Slot, model::CounterpartTally> by_stack_;
  Numbering<std::string> names_;
  KeyMap by_bytes_;  // The ids of `names_`, by a hash of the encoded fields.
};

}  // namespace jfr::analysis
