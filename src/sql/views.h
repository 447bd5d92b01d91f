// The views of a store's tables in one connection. They are temporary, so each connection can show its own snapshot,
// and they are made on demand and kept until their table changes.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sql/masks.h"
#include "store/snapshot.h"

namespace footfall::sql {

class Views {
 public:
  Views(const Connection& connection, Masks& masks) : connection_(connection), masks_(masks) {}

  // Drops the views that do not show this snapshot's rows.
  void drop_stale(const std::shared_ptr<const Snapshot>& snapshot);
  // Makes a table's view, and says whether there was none.
  bool make(const Snapshot& snapshot, const Table& table);
  // For the end of a transaction, which may have undone any of the above.
  void distrust();

 private:
  struct View {
    // Empty where the view is not known to exist.
    std::string fingerprint;
    std::vector<FileMasks> masks;
  };

  const Connection& connection_;
  Masks& masks_;
  // Every view that was ever made, by name in lower case.
  std::map<std::string, View> views_;
  std::weak_ptr<const Snapshot> checked_against_;
  bool trusted_ = true;
};

}  // namespace footfall::sql
