// Both ends of the conversation with a worker: it lists its devices, then answers requests one at a time.
#include "probe/supervisor/driver_worker.hpp"

#include <algorithm>

#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

// A message is a kind, one small number and a body.
enum class Kind : char { device, listed, unavailable, request, answer, failure };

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

void serve(const Channel& channel, const Driver& driver, const Settings& settings, const Service& service) {
  std::unique_ptr<Backend> backend;
  try {
    backend = load_driver(driver);
  } catch (const DriverUnavailable& missing) {
    return channel.send(encode(Kind::unavailable, missing.what(), missing.status()));
  }
  for (const Device& device : backend->devices()) channel.send(encode(Kind::device, write_json(device)));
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
      channel.send(encode(Kind::answer, service(*bench, request.body)));
    } catch (const Failure& failure) {
      channel.send(encode(Kind::failure, failure.what(), failure.status()));
    } catch (const std::bad_alloc&) {
      channel.send(encode(Kind::failure, OutOfMemory("on the host").what(), Status::skipped));
    }
  }
}

}  // namespace

DriverWorker::DriverWorker(Driver driver, const Settings& settings, Service service)
    : driver_(std::move(driver)), settings_(settings), service_(std::move(service)) {
  start();
}

void DriverWorker::start() {
  process_ = std::make_unique<Process>(
      [this](const Channel& channel) { serve(channel, driver_, settings_, service_); });
}

std::vector<Device> DriverWorker::list_devices(Seconds timeout) {
  constexpr Seconds kLeastLoadTime = std::chrono::seconds(10);  // a server's first cuInit takes seconds
  std::vector<Device> devices;
  try {
    while (true) {
      const Message message = Message::parse(process_->receive(std::max(timeout, kLeastLoadTime)));
      if (message.kind == Kind::listed) break;
      if (message.kind == Kind::unavailable) {
        rest();
        throw DriverUnavailable(static_cast<RuntimeStatus>(message.number), message.body);
      }
      devices.push_back(read_json<Device>(message.body));
    }
  } catch (const Failure& failure) {
    rest();
    throw DriverUnavailable(RuntimeStatus::failed, std::string("while listing devices, ") + failure.what());
  } catch (const InvalidReport& nonsense) {
    rest();
    throw DriverUnavailable(RuntimeStatus::failed,
                            std::string("the driver's answers are unusable: ") + nonsense.what());
  }
  if (device_count_ == 0) device_count_ = devices.size();
  return devices;
}

std::string DriverWorker::ask(std::size_t device, std::string_view request, Seconds timeout) {
  try {
    if (!process_) {
      start();
      if (list_devices(timeout).size() != device_count_)
        throw DriverUnavailable({}, "its list of devices changed");
    }
    process_->send(encode(Kind::request, request, device));
    Message reply = Message::parse(process_->receive(timeout));
    if (reply.kind == Kind::failure) throw Failure(static_cast<Status>(reply.number), reply.body);
    return std::move(reply.body);
  } catch (const DriverUnavailable& gone) {
    rest();
    throw Failure(Status::skipped, std::string("the driver did not come back: ") + gone.what());
  } catch (const Failure& failure) {
    if (is_failure(failure.status()) && failure.status() != Status::compile_error) rest();
    throw;
  }
}

}  // namespace gpucensus
