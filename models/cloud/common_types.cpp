#include <array>
#include <span>

#include "models/cloud/instance_type.hpp"

namespace muster {
namespace {

// Within a family, memory and price are in proportion to the cores.
struct InstanceFamily {
  std::string_view name;
  int gibibytes_per_core;
  double price_per_core;
  int most_cores;
  bool arm = false;
};

constexpr auto kAwsFamilies = std::to_array<InstanceFamily>({
    {"m5", 4, 0.048, 96},
    {"r5", 8, 0.063, 96},
    {"c6i", 2, 0.0425, 96},
    {"m6i", 4, 0.048, 96},
    {"r6i", 8, 0.063, 96},
    {"c7g", 2, 0.03625, 64, true},
    {"m7g", 4, 0.0408, 64, true},
    {"r7g", 8, 0.05355, 64, true},
});

constexpr auto kGoogleFamilies = std::to_array<InstanceFamily>({
    {"e2-standard", 4, 0.0335, 32},
    {"n2-highcpu", 1, 0.03585, 96},
    {"n2-standard", 4, 0.04856, 96},
    {"n2-highmem", 8, 0.0655, 96},
    {"n2d-standard", 4, 0.04225, 96},
});

constexpr auto kCoreCounts = std::to_array({2, 4, 8, 16, 32, 48, 64, 96});

struct GpuMachine {
  std::string_view name;
  int cores;
  int gibibytes;
  int gpus;
  std::string_view gpu_name;
  int max_pods;
  double price;
};

constexpr auto kGpuMachines = std::to_array<GpuMachine>({
    {"g4dn.xlarge", 4, 16, 1, "t4", 29, 0.526},
    {"g4dn.12xlarge", 48, 192, 4, "t4", 234, 3.912},
    {"g5.xlarge", 4, 16, 1, "a10g", 58, 1.006},
    {"g5.2xlarge", 8, 32, 1, "a10g", 58, 1.212},
    {"g5.12xlarge", 48, 192, 4, "a10g", 737, 5.672},
    {"g6.xlarge", 4, 16, 1, "l4", 58, 0.805},
    {"p4d.24xlarge", 96, 1152, 8, "a100", 737, 21.96},
    {"p5.48xlarge", 192, 2048, 8, "h100", 100, 55.04},
    {"g2-standard-8", 8, 32, 1, "nvidia-l4", 110, 0.854},
    {"a2-highgpu-1g", 12, 85, 1, "nvidia-tesla-a100", 110, 3.673},
    {"a2-highgpu-8g", 96, 680, 8, "nvidia-tesla-a100", 110, 29.39},
    {"a3-highgpu-8g", 208, 1872, 8, "nvidia-h100-80gb", 110, 88.49},
});

InstanceType& add_type(InstanceTypes& types, const std::string& name, int cores, int gibibytes,
                       double price) {
  return types[name] = {.name = name,
                        .provider = provider_of_type(name),
                        .cores = cores,
                        .memory_bytes = std::int64_t{gibibytes} << 30,
                        .on_demand_price = price,
                        .list_priced = true};
}

std::string aws_size(int cores) {
  if (cores <= 4) return cores == 2 ? ".large" : ".xlarge";
  return "." + std::to_string(cores / 4) + "xlarge";
}

// AWS's pod limit is: network interfaces x (addresses per interface - 1) + 2.
int aws_pod_limit(int cores) {
  if (cores <= 8) return cores == 2 ? 3 * 9 + 2 : 4 * 14 + 2;
  return cores < 64 ? 8 * 29 + 2 : 15 * 49 + 2;
}

void add_families(InstanceTypes& types, std::span<const InstanceFamily> families, bool aws) {
  for (const InstanceFamily& family : families) {
    for (const int cores : kCoreCounts) {
      if (cores > family.most_cores) break;
      const std::string size = aws ? aws_size(cores) : "-" + std::to_string(cores);
      InstanceType& type =
          add_type(types, std::string(family.name) + size, cores, cores * family.gibibytes_per_core,
                   cores * family.price_per_core);
      type.arm = family.arm;
      if (aws) type.max_pods = aws_pod_limit(cores);
    }
  }
}

InstanceTypes make_common_types() {
  InstanceTypes types;
  add_families(types, kAwsFamilies, true);
  add_families(types, kGoogleFamilies, false);
  for (const GpuMachine& each : kGpuMachines) {
    InstanceType& type =
        add_type(types, std::string(each.name), each.cores, each.gibibytes, each.price);
    type.gpus = each.gpus;
    type.gpu_name = each.gpu_name;
    type.max_pods = each.max_pods;
  }
  return types;
}

}  // namespace

const InstanceTypes& common_instance_types() {
  static const InstanceTypes types = make_common_types();
  return types;
}

}  // namespace muster
