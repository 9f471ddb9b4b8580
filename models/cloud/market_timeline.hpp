#pragma once

#include <cstddef>
#include <string>

#include "models/cloud/market.hpp"

namespace muster {

// The steps of one market for one instance type in one zone. They hang on the seed and those names
// alone, so every variant of a scenario meets the same ones.
class MarketTimeline {
 public:
  // `market` must outlive it.
  MarketTimeline(const Market& market, RandomStream root, const std::string& instance_type,
                 const std::string& zone);

  // The first is at time 0. After the last, their time is kNever.
  [[nodiscard]] MarketStep next();
  // The largest capacity among the steps that next() has yet to give.
  [[nodiscard]] int most_to_come() const;

 private:
  // Outages and batches, from the end of an outage at time 0.
  class Weather {
   public:
    Weather(const Market& market, RandomStream random);

    [[nodiscard]] Millis next_time() const;
    MarketStep advance();
    // For a zone that begins to follow it at `time`.
    [[nodiscard]] MarketStep joined_at(Millis time) const;

   private:
    void begin_spell(Millis time);

    const Market* market_;
    RandomStream outages_;
    RandomStream batches_;
    Millis outage_at_ = kNever;
    Millis batch_at_ = kNever;
    Millis reopens_at_ = kNever;
    bool out_ = false;
  };

  [[nodiscard]] MarketStep first_replayed();
  [[nodiscard]] MarketStep next_replayed();
  [[nodiscard]] MarketStep next_drawn();
  [[nodiscard]] bool follows_region_from(Millis time) const;

  const Market* market_;
  RandomStream root_;
  RandomStream zone_;
  bool begun_ = false;

  // For a stretch at a time, a zone follows either the region's weather or its own. Two zones are
  // correlated by the share of time in which both follow the region, and each keeps its statistics.
  Weather own_;
  Weather region_;
  bool follows_region_ = false;
  Millis stretch_ = kNever;
  Millis stretch_ends_ = kNever;

  std::size_t position_ = 0;
  // From the trace's time to the run's.
  Millis shift_ = 0;
};

}  // namespace muster
