#include "models/job.hpp"

namespace muster {

int JobForm::workers() const {
  int sum = 0;
  for (const Role& role : roles) sum += role.leads ? 0 : role.replicas;
  return sum;
}

int JobForm::pods() const {
  int sum = 0;
  for (const Role& role : roles) sum += role.replicas;
  return sum;
}

}  // namespace muster
