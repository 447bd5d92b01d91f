// Lets a load take in a late column, or the first values of one that was all null, without starting again. Large dumps
// have these all the time, and the rows before them need no change: they are null there. For many threads at once.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "formats/typing/plan.h"

namespace footfall {

class GrowingPlan {
 public:
  // `first` was made from the survey and the terms.
  GrowingPlan(std::shared_ptr<const Plan> first, const Survey& survey, PlanTerms terms);

  std::shared_ptr<const Plan> current() const;
  // Gives a plan later than `failed`, which does not hold the records that `read` gives. Null if earlier rows could
  // have been read differently by it, or the user would have to be told where in the file the cause lies.
  std::shared_ptr<const Plan> after(const Plan& failed, const std::function<void(RecordSink&)>& read);

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Plan> plan_;
  Survey survey_;
  PlanTerms terms_;
  int growths_ = 0;
};

}  // namespace footfall
