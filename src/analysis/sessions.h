// Cuts each id's events into sessions.
#pragma once

#include <memory>

#include "source/source.h"

namespace footfall {

struct SessionRules {
  // A longer pause than this starts a new session.
  Micros gap = 0;
  // The columns to report of each session's first row, and of its last.
  Names first;
  Names last;
};

// ID, started, ended, hits, seconds, session_id, first_COL..., last_COL..., in the order of id and start.
Rows sessions(const std::shared_ptr<Source>& source, const SessionRules& rules, Job& job);

}  // namespace footfall
