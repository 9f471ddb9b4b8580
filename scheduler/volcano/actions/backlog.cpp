#include "scheduler/volcano/actions/backlog.hpp"

#include <tuple>
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {

bool Backlog::Signature::operator<(const Signature& other) const {
  if (spec != other.spec || only != other.only) {
    return std::tie(spec, only) < std::tie(other.spec, other.only);
  }
  return class_counts < other.class_counts;
}

Backlog::Backlog(const Cluster& cluster) : cluster_(&cluster) {
  queues_.resize(queues_in(cluster.catalog().settings()).size());
}

void Backlog::add(GroupId id, bool alone) {
  const Group& group = (*cluster_)[id];
  const QueueId queue = cluster_->spec_of(id).queue;
  Signature signature{group.spec, group.class_counts,
                      alone || cluster_->has_pins(id) ? id : kNo<GroupId>};
  const Item item{age_of(group), id};
  auto bucket = queues_[queue].lower_bound(signature);
  if (bucket != queues_[queue].end() && !(signature < bucket->first)) {
    locations_.grown_to(id) = {queue, bucket, bucket->second.insert(bucket->second.end(), item)};
  } else {
    bucket = open_bucket(queues_[queue], bucket, std::move(signature), item);
    locations_.grown_to(id) = {queue, bucket, bucket->second.begin()};
  }
  if (is_present_.size() < locations_.size()) is_present_.resize(locations_.size());
  is_present_[index_of(id)] = true;
  ++size_;
}

Backlog::Buckets::iterator Backlog::open_bucket(Buckets& buckets, Buckets::iterator hint,
                                                Signature signature, Item first) {
  if (spare_buckets_.empty())
    return buckets.emplace_hint(hint, std::move(signature), Bucket{first});
  Buckets::node_type bucket = std::move(spare_buckets_.back());
  spare_buckets_.pop_back();
  bucket.key() = std::move(signature);
  Bucket::node_type item = bucket.mapped().extract(bucket.mapped().begin());
  item.value() = first;
  bucket.mapped().insert(std::move(item));
  return buckets.insert(hint, std::move(bucket));
}

void Backlog::remove(GroupId group) {
  if (index_of(group) >= is_present_.size() || !is_present_[index_of(group)]) return;
  const Location& location = locations_[group];
  if (location.bucket->second.size() == 1) {
    spare_buckets_.push_back(queues_[location.queue].extract(location.bucket));
  } else {
    location.bucket->second.erase(location.item);
  }
  is_present_[index_of(group)] = false;
  --size_;
}

}  // namespace muster::volcano
