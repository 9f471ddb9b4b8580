#pragma once

#include <boost/dynamic_bitset.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "import/devices/device_objects.hpp"
#include "models/kube/node.hpp"

namespace muster {

// The devices of all nodes, and the resources that stand for sets of them.
//
// Classes that have devices in common make one resource. A request that selects fewer devices takes
// from that resource and from one of its own. Counting is then exact, unless two requests select
// different but overlapping devices on one node.
class DeviceSets {
 public:
  // A bit for each device.
  using Set = boost::dynamic_bitset<>;

  struct Selection {
    Set devices;
    // What is not modelled about them, as the subject of a sentence.
    std::string doubt;
    // False if a count of them says nothing of whether a claim fits.
    bool is_countable = true;
  };

  DeviceSets(const DeviceObjects& objects, std::vector<NodePool>& pools);

  [[nodiscard]] bool empty() const { return devices_.empty(); }
  // Requires: the class exists. A device on which a selector fails counts as selected.
  [[nodiscard]] const Selection& select(const std::string& device_class,
                                        const std::vector<std::string>& selectors = {});
  // From DRIVER/POOL/DEVICE. Devices that no slice has are left out.
  [[nodiscard]] Set named(const std::vector<std::string>& names) const;
  // By position among the pools, for the pools whose nodes have some.
  [[nodiscard]] std::map<std::size_t, int> count_by_pool(const Set& devices) const;
  // On all nodes, with each pool at its largest.
  [[nodiscard]] std::int64_t total_of(const Set& devices) const;

  // Makes the resources of these classes. It must come before all that follows.
  void count_classes(const std::set<std::string>& classes);
  // What one of these devices of the class takes. `subset` names their resource, if they need one.
  [[nodiscard]] ResourceList requests_for(const std::string& device_class, const Set& devices,
                                          std::string subset);
  // What holding just these devices takes.
  [[nodiscard]] ResourceList requests_of_holder(const Set& devices) const;
  // Whether it matters which of its devices a request for one set gets, to a request for the other.
  [[nodiscard]] bool interfere(const Set& one, const Set& other) const;
  // Adds the resources to the pools, less the devices that are never given back.
  void publish(const Set& withheld);

 private:
  struct Device {
    const DeviceGroup* traits = nullptr;
    // Nothing for a device that several nodes can reach.
    std::optional<std::size_t> pool;
    bool is_in_incomplete_pool = false;
  };

  struct CountedSet {
    std::string resource;
    Set devices;
  };

  void add_slices();
  void narrow(Selection& selection, const std::string& expression) const;
  void note_unmodelled_devices(Selection& selection) const;

  const DeviceObjects* objects_;
  std::vector<NodePool>* pools_;
  std::vector<Device> devices_;
  std::map<std::string, std::size_t> by_name_;
  std::map<std::pair<std::string, std::vector<std::string>>, Selection> selections_;
  // Those of whole classes come first.
  std::vector<CountedSet> counted_;
  std::map<std::string, std::size_t> counted_of_class_;
};

}  // namespace muster
