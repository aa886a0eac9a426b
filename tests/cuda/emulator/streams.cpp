// Streams, launches and graphs. A graph keeps copies of its launches' arguments, so a value frozen by capture shows.

#include <algorithm>
#include <deque>
#include <list>
#include <memory>
#include <thread>
#include <utility>

#include "state.hpp"

using namespace mrc::emulator;

struct EmulatedNode {
  Work work;
  std::size_t number;
  std::vector<std::size_t> dependencies;
  std::int64_t depth;
};

struct EmulatedGraph {
  std::deque<EmulatedNode> nodes;

  EmulatedNode* add(Work work, const std::vector<cudaGraphNode_t>& tail) {
    EmulatedNode& node = nodes.emplace_back(std::move(work), nodes.size(), std::vector<std::size_t>{}, 1);
    for (const EmulatedNode* const before : tail) {
      node.dependencies.push_back(before->number);
      node.depth = std::max(node.depth, before->depth + 1);
    }
    return &node;
  }

  /// Always the latest node that may run, which is the order most likely to expose a missing edge.
  void run() const {
    std::vector<bool> done(nodes.size());
    const auto ready = [&](const EmulatedNode& node) {
      return !done[node.number] && std::ranges::all_of(node.dependencies, [&](std::size_t i) { return done[i]; });
    };
    for (std::size_t left = nodes.size(); left > 0; --left) {
      const auto node = std::ranges::find_last_if(nodes, ready).begin();
      node->work();
      done[node->number] = true;
    }
  }
};

struct EmulatedExecutable {
  std::shared_ptr<const EmulatedGraph> graph;
};

struct EmulatedStream {
  std::deque<Work> queue;
  std::size_t done = 0;  ///< Items that have left the queue.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  std::thread::id capturing_thread;
  EmulatedGraph recording;
  std::vector<cudaGraphNode_t> tail;  ///< What the next node recorded will depend on.

  bool capturing() const { return capture != cudaStreamCaptureStatusNone; }

  cudaError_t spoil_capture() {
    capture = cudaStreamCaptureStatusInvalidated;
    return fail(cudaErrorStreamCaptureUnsupported);
  }

  std::size_t issued() const { return done + queue.size(); }

  void run_until(std::size_t position) {
    for (; done < position; ++done) {
      queue.front()();
      queue.pop_front();
    }
  }
  void run_queue() { run_until(issued()); }
};

struct EmulatedEvent {
  EmulatedStream* stream = nullptr;
  std::size_t position = 0;
};

namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): no test could run without it.
std::list<EmulatedStream> streams(1);  // The first is the default stream.

EmulatedStream& resolve(cudaStream_t stream) { return stream != nullptr ? *stream : streams.front(); }

}  // namespace

namespace mrc::emulator {

cudaError_t refuse_in_capture() {
  const DeviceLock device;
  for (EmulatedStream& stream : streams) {
    if (stream.capturing() && stream.capturing_thread == std::this_thread::get_id()) return stream.spoil_capture();
  }
  return cudaSuccess;
}

void run_all_queues() {
  for (EmulatedStream& stream : streams) stream.run_queue();
}

cudaError_t enqueue(cudaStream_t stream, Work work, Counted counted) {
  const DeviceLock device;
  if (counted == Counted::as_launch) ++device.counters.launches;
  EmulatedStream& target = resolve(stream);
  if (target.capture == cudaStreamCaptureStatusInvalidated) return fail(cudaErrorStreamCaptureInvalidated);
  if (target.capturing()) {
    target.tail = {target.recording.add(std::move(work), target.tail)};
  } else {
    target.queue.push_back(std::move(work));
  }
  return cudaSuccess;
}

cudaError_t launch(const cudaLaunchConfig_t& config, Work thread, Words arguments) {
  constexpr std::size_t most_threads = 1024, most_shared_bytes = 48 << 10;
  const unsigned threads = config.blockDim.x;
  if (config.gridDim.x == 0 || threads == 0 || threads > most_threads) return fail(cudaErrorInvalidConfiguration);
  if (config.dynamicSmemBytes > most_shared_bytes) return fail(cudaErrorInvalidValue);
  return enqueue(config.stream, [config, thread = std::move(thread), arguments = std::move(arguments)] {
    if (!std::ranges::all_of(arguments, harmless_on_device)) {
      fault(std::string("a kernel was given a pointer to host memory or freed memory: ") + thread.target_type().name());
    }
    run_grid(config, DeviceLock().settings.order, thread);
  });
}

}  // namespace mrc::emulator

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const DeviceLock device;
  *stream = &streams.emplace_back();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const DeviceLock device;
  stream->run_queue();
  streams.remove_if([=](const EmulatedStream& other) { return &other == stream; });
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const DeviceLock device;
  if (resolve(stream).capturing()) return stream->spoil_capture();
  if (const cudaError_t error = refuse_in_capture()) return error;
  ++device.counters.waits;
  resolve(stream).run_queue();
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new EmulatedEvent;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const DeviceLock device;
  *event = {&resolve(stream), resolve(stream).issued()};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const DeviceLock device;
  if (event->stream == nullptr || event->stream->done >= event->position) return cudaSuccess;
  ++device.counters.waits;
  event->stream->run_until(event->position);
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const DeviceLock device;
  cudaError_t error = cudaSuccess;
  for (EmulatedStream& stream : streams) {
    if (stream.capturing()) error = stream.spoil_capture();
  }
  if (error == cudaSuccess) run_all_queues();
  return error;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  const DeviceLock device;
  if (stream == nullptr) return fail(cudaErrorStreamCaptureUnsupported);
  if (stream->capturing()) return fail(cudaErrorIllegalState);
  stream->capture = cudaStreamCaptureStatusActive;
  stream->tail.clear();
  stream->capturing_thread = std::this_thread::get_id();
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const DeviceLock device;
  *graph = nullptr;
  if (!resolve(stream).capturing()) return fail(cudaErrorIllegalState);
  EmulatedGraph recording = std::exchange(stream->recording, {});
  if (std::exchange(stream->capture, cudaStreamCaptureStatusNone) == cudaStreamCaptureStatusInvalidated) {
    return fail(cudaErrorStreamCaptureInvalidated);
  }
  *graph = new EmulatedGraph(std::move(recording));
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const DeviceLock device;
  *status = resolve(stream).capture;
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* /*id*/,
                                     cudaGraph_t* /*graph*/, const cudaGraphNode_t** tail,
                                     const cudaGraphEdgeData** /*edges*/, std::size_t* count) {
  const DeviceLock device;
  *status = resolve(stream).capture;
  if (*status != cudaStreamCaptureStatusActive) return cudaSuccess;
  *tail = stream->tail.data();
  *count = stream->tail.size();
  return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* tail,
                                                const cudaGraphEdgeData* /*edges*/, std::size_t count,
                                                unsigned /*flags*/) {
  const DeviceLock device;
  if (resolve(stream).capture != cudaStreamCaptureStatusActive) return fail(cudaErrorIllegalState);
  stream->tail.assign(tail, tail + count);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long /*flags*/) {
  const DeviceLock device;
  ++device.counters.graph_instantiations;
  *executable = new EmulatedExecutable{std::make_shared<EmulatedGraph>(*graph)};
  return cudaSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* /*result*/) {
  const DeviceLock device;
  if (executable->graph->nodes.size() != graph->nodes.size()) return fail(cudaErrorGraphExecUpdateFailure);
  executable->graph = std::make_shared<EmulatedGraph>(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  const DeviceLock device;
  delete executable;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const DeviceLock device;
  ++device.counters.graph_launches;
  const std::deque<EmulatedNode>& nodes = executable->graph->nodes;
  device.counters.graph_nodes = std::ssize(nodes);
  device.counters.graph_depth = nodes.empty() ? 0 : std::ranges::max_element(nodes, {}, &EmulatedNode::depth)->depth;
  return enqueue(stream, [graph = executable->graph] { graph->run(); });
}
