#include <gtest/gtest.h>

#include "import/devices/device_selector.hpp"

namespace muster::test {
namespace {

// "true", "false", "error", or "unsupported".
std::string outcome_on_an_a100(const std::string& expression) {
  const DeviceGroup device{
      .driver = "gpu.nvidia.com",
      .attributes = {{"gpu.nvidia.com/productName", std::string("NVIDIA A100")},
                     {"gpu.nvidia.com/index", std::int64_t{3}},
                     {"gpu.nvidia.com/mig", false},
                     {"gpu.nvidia.com/cuda", DeviceGroup::Version{"12.10.0"}}},
      .capacity = {{"gpu.nvidia.com/memory", Quantity::mebibytes(40960)}}};
  const auto selector = parse_device_selector(
      "cel.bind(gpu, device.attributes['gpu.nvidia.com'], cel.bind(memory, "
      "device.capacity[\"gpu.nvidia.com\"].memory,\n" +
      expression + "))");
  if (!selector) return "unsupported";
  const std::optional<bool> result = (*selector)(device);
  return !result ? "error" : *result ? "true" : "false";
}

TEST(DeviceSelectors, FollowTheRulesOfCel) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"device.driver == 'gpu.nvidia.com' // a comment\n && !gpu.mig", "true"},
      {"true || false && false", "true"},
      {"1 + 2 * gpu.index == 7 && -gpu.index < 0", "true"},
      {"gpu.index in [1, 2]", "false"},
      {"gpu.index == '3'", "false"},
      {"memory.compareTo(quantity('40Gi')) >= 0", "true"},
      {"memory.isGreaterThan(quantity('40Gi'))", "false"},
      {"memory.isGreaterThan(quantity('42G'))", "true"},
      {"gpu.cuda.isGreaterThan(semver('12.9.0'))", "true"},
      {"gpu.productName.lowerAscii().matches('^.*a100.*$')", "true"},
      {R"(gpu.productName.matches('(?i)a\\d+$') && gpu.productName.matches(r'\bA1'))", "true"},
      {"has(gpu.mig) && !has(gpu.uuid) && !has(device.attributes['other.com'].mig)", "true"},
      {"'gpu.nvidia.com' in device.attributes && !('uuid' in gpu)", "true"},
      {"gpu.?uuid.orValue('none') == 'none'", "true"},
      {"['T4', 'A100'].all(each, gpu.productName.contains(each))", "false"},
      {"gpu.uuid == 'x'", "error"},
      {"gpu.uuid == 'x' || !gpu.mig", "true"},
      {"gpu.uuid == 'x' && gpu.mig", "false"},
      {"gpu.uuid == 'x' && !gpu.mig", "error"},
      {"gpu.index / 0 == 1", "error"},
      {"9223372036854775807 + gpu.index > 0", "error"},
      {"gpu.index", "error"},
      {"gpu.productName.split(' ')[0] == 'NVIDIA'", "unsupported"},
      {"gpu.index > 1.5", "unsupported"},
      {"gpu.productName.matches('(a*)*b')", "unsupported"},
      {"gpu.productName.matches('[')", "unsupported"},
      {"gpu.productName == 'A100", "unsupported"},
      {"node.name == 'a'", "unsupported"},
      {std::string(100'000, '('), "unsupported"},
  };
  for (const auto& [expression, outcome] : cases)
    EXPECT_EQ(outcome_on_an_a100(expression), outcome) << expression.substr(0, 100);
}

}  // namespace
}  // namespace muster::test
