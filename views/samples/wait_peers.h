// What is on the other side of the waits in one chunk.
#pragma once

#include <map>

#include "libformat/model/rest.h"
#include "views/samples/samples.h"

namespace jfr {

class WaitPeers {
 public:
  // Where a type of event says it.
  struct Fields {
    Fields(const Type& type, Activity activity);

    int port = kNoField;
    int object = kNoField;
    int name = kNoField;  // A host or a path.
    int address = kNoField;
  };

  // Returns the id of the peer's name, if that is wanted. The wait has slots for ids.
  uint32_t add(const EventRecord& event, const Fields& fields, const Sample& wait, bool wants_name);
  // Returns the id here of each of its names.
  std::vector<uint32_t> add(const WaitPeers& later);

  // All but the shape.
  WaitContext context_of(Slot stack, uint32_t name) const;

 private:
  std::map<Slot, CounterpartTally> by_stack_;
  Numbering<std::string> names_;
  KeyMap by_bytes_;  // Their ids, by a hash of the fields.
};

}  // namespace jfr
