#pragma once

#include <Eigen/Core>
#include <vector>

namespace muster::planning {

// A response surface: Gaussian-process regression with a linear trend and a Matérn kernel, whose
// scales are chosen by marginal likelihood.
class GaussianProcess {
 public:
  struct Observation {
    // The first coordinate has a length scale of its own.
    std::vector<double> at;
    double value = 0;
    // The number of runs that `value` is the mean of.
    int weight = 1;
  };

  struct Prediction {
    double mean = 0;
    double deviation = 0;
  };

  // `spread` is the prior standard deviation of the values.
  GaussianProcess(const std::vector<Observation>& observations, double spread);

  [[nodiscard]] Prediction at(const std::vector<double>& features) const;

 private:
  struct Scales {
    double first = 1;
    double others = 1;
    double noise = 0;
  };

  struct Fit {
    Scales scales;
    // The lower Cholesky factor L of the kernel matrix, and the solution x of L x = values.
    Eigen::MatrixXd factor;
    Eigen::VectorXd whitened;
    double variance = 0;
    double log_likelihood = 0;
  };

  static double kernel(const std::vector<double>& a, const std::vector<double>& b, Scales scales);
  [[nodiscard]] Fit fit_with(Scales scales, double spread) const;

  std::vector<Observation> observations_;
  Fit fit_;
};

}  // namespace muster::planning
