// Both ends of the conversation with a worker: it lists its devices, then answers requests one at a time.
#include "probe/supervisor/driver_worker.hpp"

#include <algorithm>
#include <utility>

#include "probe/supervisor/scrub.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

// A message is a kind, one small number and a body.
enum class Kind : char { refused, device, listed, request, answer, failure, exhausted };

struct Message {
  Kind kind;
  std::uint8_t number;  // a request's device, or the status of a failure
  std::string body;

  static Message parse(const std::string& bytes) {
    return {static_cast<Kind>(bytes.at(0)), static_cast<std::uint8_t>(bytes.at(1)), bytes.substr(2)};
  }
};

template <class Number = int>
std::string encode(Kind kind, std::string_view body = {}, Number number = {}) {
  return std::string{static_cast<char>(kind), static_cast<char>(number)}.append(body);
}

// Each refusal halves a kernel's limit, so this ends.
std::string answer(const Service& service, Workbench& bench, std::string_view request) {
  for (;;) {
    try {
      return service(bench, request);
    } catch (const GroupRefused&) {
      continue;
    }
  }
}

void serve(const Channel& channel, const Driver& driver, const Settings& settings, const Service& service) {
  const std::unique_ptr<Backend> backend = load_driver(driver, [&](const DriverUnavailable& missing) {
    channel.send(encode(Kind::refused, missing.what(), missing.status()));
  });
  if (!backend) return;
  for (Device device : backend->devices()) {
    fit_to_report(device);
    channel.send(encode(Kind::device, write_json(device)));
  }
  channel.send(encode(Kind::listed));

  std::optional<Workbench> bench;
  std::size_t open_device = 0;
  while (const std::optional<std::string> bytes = channel.receive()) {
    const Message request = Message::parse(*bytes);
    try {
      if (!bench || open_device != request.number) {
        bench.reset();
        open_device = request.number;
        bench.emplace(backend->open(open_device), limits_of(backend->devices().at(open_device)), settings);
      }
      channel.send(encode(Kind::answer, answer(service, *bench, request.body)));
    } catch (const OutOfMemory& failure) {
      channel.send(encode(Kind::exhausted, failure.what(), failure.status()));
    } catch (const Failure& failure) {
      channel.send(encode(Kind::failure, failure.what(), failure.status()));
    } catch (const std::bad_alloc&) {
      channel.send(encode(Kind::exhausted, OutOfMemory("on the host").what(), Status::skipped));
    }
  }
}

std::vector<std::string> names_in(const DriverListing& listing) {
  std::vector<std::string> names(listing.devices.size());
  std::ranges::transform(listing.devices, names.begin(), &Device::name);
  return names;
}

}  // namespace

DriverWorker::DriverWorker(Driver driver, const Settings& settings, Service service)
    : driver_(std::move(driver)), settings_(settings), service_(std::move(service)) {
  start();
}

void DriverWorker::start() {
  since_ = std::chrono::steady_clock::now();
  listed_ = false;
  process_ = std::make_unique<Process>(
      [this](const Channel& channel) { serve(channel, driver_, settings_, service_); });
}

DriverListing DriverWorker::list_devices(Seconds timeout, const DelayNotice& on_delay) {
  constexpr Seconds kNoticeable = std::chrono::seconds(3);
  constexpr Seconds kLeastLoadTime = std::chrono::seconds(5);  // a server's first cuInit takes seconds
  DriverListing listing;
  const auto note = [&](RuntimeStatus status, const std::string& detail) {
    listing.attempts.push_back({driver_.places[listing.attempts.size()], status, detail});
  };
  try {
    while (!listed_ && listing.attempts.size() < driver_.places.size()) {
      if (on_delay && process_->stays_silent(kNoticeable - time_since(since_))) {
        on_delay(driver_.api, driver_.places[listing.attempts.size()].name);
      }
      const Message message = Message::parse(process_->receive(std::max(timeout, kLeastLoadTime), since_));
      if (message.kind == Kind::refused) note(static_cast<RuntimeStatus>(message.number), message.body);
      if (message.kind == Kind::device) listing.devices.push_back(read_json<Device>(message.body));
      listed_ = message.kind == Kind::listed;
    }
  } catch (const Failure& failure) {
    note(is_failure(failure.status()) ? RuntimeStatus::failed : RuntimeStatus::unusable,
         std::string("while listing devices, ") + failure.what());
  } catch (const InvalidReport& nonsense) {
    note(RuntimeStatus::failed, std::string("the driver's answers are unusable: ") + nonsense.what());
  }
  if (!listed_) {
    rest();
    return {listing.attempts, {}};
  }
  note(RuntimeStatus::ok, {});
  if (device_names_.empty()) device_names_ = names_in(listing);
  return listing;
}

// A result must not go to another device that has moved up the list.
void DriverWorker::confirm_devices(Seconds timeout) {
  const DriverListing listing = list_devices(timeout);
  since_ = std::chrono::steady_clock::now();
  if (names_in(listing) == device_names_) return;
  rest();
  gone_ = "the driver did not come back: " +
          (listing.devices.empty() ? listing.attempts.back().detail : "its list of devices changed");
}

void DriverWorker::post(std::size_t device, std::string_view request) {
  if (!gone_.empty()) return;
  if (!process_) start();
  since_ = std::chrono::steady_clock::now();
  // A fresh worker reads nothing until it has listed its devices.
  unsent_ = encode(Kind::request, request, device);
  if (listed_) process_->send(std::exchange(unsent_, {}));
}

std::string DriverWorker::await(Seconds timeout) {
  if (gone_.empty() && !listed_) confirm_devices(timeout);
  if (!gone_.empty()) throw Failure(Status::skipped, gone_);
  if (!unsent_.empty()) process_->send(std::exchange(unsent_, {}));
  Message reply;
  try {
    reply = Message::parse(process_->receive(timeout, since_));
  } catch (...) {
    rest();
    throw;
  }
  if (reply.kind == Kind::answer) return std::move(reply.body);
  const auto status = static_cast<Status>(reply.number);
  if (reply.kind == Kind::exhausted || (is_failure(status) && status != Status::compile_error)) rest();
  throw Failure(status, reply.body);
}

}  // namespace gpucensus
