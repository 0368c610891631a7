// Builds one JVM's ledger during a pass. It gets each chunk's samples while they still have their exact
// times.
#pragma once

#include <map>

#include "views/analysis/dumps/thread_dump_log.h"
#include "views/analysis/samples/sample_request.h"
#include "views/diagnosis/ledger/ledger.h"
#include "views/diagnosis/ledger/work_kinds.h"

namespace jfr::diagnosis {

class Books {
 public:
  // What close() needs, once the JVM has no more chunks.
  struct Closing {
    size_t jvm;
    analysis::Samples& samples;  // close() adds the stacks of the thread dumps to it.
    const analysis::RecordedTime& time;
    const model::RecordedSettings& settings;
    const analysis::ThreadHistory& dumps;
    const model::OwnCode& own_code;
  };

  void add(const analysis::ChunkRows& chunk, const WorkFinder& work);
  Ledger close(const Closing& closing) &&;

  Census census;

 private:
  // One thread's signs of life, which show whether it is still at work.
  struct Trail {
    uint32_t group = 0;
    bool is_virtual = false;
    Tally signs;  // Its samples, and the ends of its waits.
    // The native samples since its last sign, all of which have one stack. They may be one long call.
    analysis::Sample call;
    Tally in_call;
    int64_t last_call_end = INT64_MIN;  // When the native samples before those ended.
  };
  struct Silence {
    analysis::Sample row;
    Trail* trail;
    Hang hang;
  };

  Trail& trail_of(uint32_t thread);
  // Adds the tally to the row's account, and returns that account's index.
  uint32_t book(const analysis::Sample& row, Basis basis, const Tally& tally, double pace_seconds = 0,
                uint32_t work = 0);
  void book_running(std::span<const analysis::Sample> rows, const WorkFinder& work);
  void book_native_calls(std::span<const analysis::Sample> rows, std::span<const analysis::Sample> waits);
  void end_call(Trail& trail, int64_t until);
  void fit_budget();
  std::vector<Silence> find_silences(const Closing& closing);
  void book_virtual_threads(const Closing& closing, std::vector<uint32_t>& accounts);
  std::vector<uint32_t> book_silences(const Closing& closing);

  Ledger ledger_;              // Until close(), Account::pool is a group of the census, not a pool.
  KeyMap places_;              // Each account's index, by a hash of what tells accounts apart.
  std::vector<double> leads_;  // By account: the lead of its row's top method in the majority vote.
  IdMap<Trail> trails_;        // By thread id, or without one by the thread's negated index.
  KeyMap trail_places_;        // In `trails_by_place_`, by thread.
  std::vector<Trail*> trails_by_place_;
  std::map<uint32_t, Series> without_cpu_;  // By group: the time in Java code, less the CPU time.
  size_t entries_ = 0;                      // Since the budget was last checked.
};

}  // namespace jfr::diagnosis
