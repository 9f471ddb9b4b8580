#pragma once

#include <Eigen/Core>
#include <map>
#include <string>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/kueue/admission/quota_tree.hpp"

namespace muster::kueue {

// Admission fair sharing's record of what each LocalQueue has consumed: a mean of its admitted
// usage that decays, plus a penalty for each admission. It is kept in the cluster, so that a dry
// run has it too.
class UsageLedger {
 public:
  enum class AccountId : std::uint32_t {};

  // Makes the cluster's ledger if it has none. Null if the Configuration has no
  // admissionFairSharing.
  [[nodiscard]] static UsageLedger* open(Cluster& cluster, SchedulerId id);
  // Null unless it has been opened.
  [[nodiscard]] static const UsageLedger* of(const Cluster& cluster, SchedulerId id);

  explicit UsageLedger(const Catalog& catalog);

  void advance_to(Millis now) { now_ = std::max(now_, now); }
  // `local_queue` is NAMESPACE/NAME.
  [[nodiscard]] AccountId account_of(const std::string& local_queue);

  // Replaces what the group has admitted.
  void set_usage(GroupId group, AccountId account, const Usage& usage);
  void clear_usage(GroupId group);
  // Adds the entry penalty of a group whose usage has just been set.
  void charge_admission(GroupId group);

  // The weighted sum of what was consumed, over the LocalQueue's weight. The lowest goes first.
  [[nodiscard]] double share(AccountId account) const;
  [[nodiscard]] double share(const std::string& local_queue) const;
  // When the share is next sampled, or kNever once no sample could change it.
  [[nodiscard]] Millis next_sample(AccountId account) const;

 private:
  // One figure for each of the scenario's resources, in cores, bytes or devices. Resources that
  // only a LocalQueue's status names follow those.
  using Figures = Eigen::ArrayXd;

  struct Account {
    double weight = 1;
    Figures consumed;
    Millis sampled_at = 0;
    // In ResourceTable's units, so that sums are exact.
    Figures admitted;
    // share() holds until then.
    mutable Millis share_until = 0;
    mutable double share = 0;
  };

  struct Holding {
    AccountId account = kNo<AccountId>;
    Usage usage;
  };

  [[nodiscard]] static Figures scaled(const Figures& figures, double factor);
  [[nodiscard]] double alpha(Millis elapsed) const;
  [[nodiscard]] Millis last_sample(const Account& account) const;
  [[nodiscard]] Figures consumed_at(const Account& account, Millis time) const;
  void sample(Account& account, Millis time);
  void count(const Holding& holding, int sign);

  const KueueConfig::AdmissionFairSharing* rules_;
  Figures weights_;
  // How many of ResourceTable's units make one.
  Figures units_;
  Millis now_ = 0;
  IdVector<AccountId, Account> accounts_;
  std::map<std::string, AccountId> account_ids_;
  IdVector<GroupId, Holding> holdings_;
};

}  // namespace muster::kueue
