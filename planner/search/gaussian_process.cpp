#include "planner/search/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace muster::planning {

GaussianProcess::GaussianProcess(const std::vector<Observation>& observations, double spread)
    : observations_(observations), fit_{.variance = spread * spread, .log_likelihood = -HUGE_VAL} {
  if (observations.empty()) return;
  for (const double first : {0.3, 2.0}) {
    for (const double others : {0.25, 1.0, 4.0}) {
      for (const double noise : {0.002, 0.03, 0.3}) {
        Fit fit = fit_with({first, others, noise}, spread);
        if (fit.log_likelihood > fit_.log_likelihood) fit_ = std::move(fit);
      }
    }
  }
}

double GaussianProcess::kernel(const std::vector<double>& a, const std::vector<double>& b,
                               Scales scales) {
  double trend = 1;
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double step = (a[i] - b[i]) / (i == 0 ? scales.first : scales.others);
    squares += step * step;
    trend += a[i] * b[i] / 4;
  }
  const double distance = std::sqrt(3 * squares);
  return trend + (1 + distance) * std::exp(-distance);
}

// The variance has a closed form, in which `spread` counts as one more observation.
GaussianProcess::Fit GaussianProcess::fit_with(Scales scales, double spread) const {
  const auto size = std::ssize(observations_);
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(size, size);
  Eigen::VectorXd values(size);
  for (Eigen::Index row = 0; row < size; ++row) {
    const Observation& observation = observations_[row];
    for (Eigen::Index column = 0; column <= row; ++column) {
      covariance(row, column) = kernel(observation.at, observations_[column].at, scales);
    }
    covariance(row, row) += scales.noise / std::sqrt(observation.weight);
    values[row] = observation.value;
  }
  Fit fit{.scales = scales, .factor = covariance.llt().matrixL()};
  fit.whitened = fit.factor.triangularView<Eigen::Lower>().solve(values);
  const auto count = static_cast<double>(size + 1);
  fit.variance = (fit.whitened.squaredNorm() + spread * spread) / count;
  fit.log_likelihood =
      -count / 2 * std::log(fit.variance) - fit.factor.diagonal().array().log().sum();
  return fit;
}

GaussianProcess::Prediction GaussianProcess::at(const std::vector<double>& features) const {
  const double prior = kernel(features, features, fit_.scales);
  if (observations_.empty()) return {0, std::sqrt(fit_.variance * prior)};
  Eigen::VectorXd covariances(std::ssize(observations_));
  for (Eigen::Index row = 0; row < covariances.size(); ++row) {
    covariances[row] = kernel(features, observations_[row].at, fit_.scales);
  }
  const Eigen::VectorXd whitened = fit_.factor.triangularView<Eigen::Lower>().solve(covariances);
  return {whitened.dot(fit_.whitened),
          std::sqrt(fit_.variance * std::max(1e-12, prior - whitened.squaredNorm()))};
}

}  // namespace muster::planning
