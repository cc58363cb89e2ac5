/* A worker runs candidates for the tuner, so that one that crashes or hangs takes nothing else with it. */
#include "commands.h"
#include "measure/check.h"
#include "tune/protocol.h"
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

struct worker {
  struct device device;
  struct rig rig;
};

static wf_status prepare(struct worker *worker, const struct request *request, struct reply *reply) {
  wf_call_report report;
  TRY(problem_prepare(worker->device.queue, &request->problem, &request->configs[0], &report));
  enum { HARMLESS_SPILL_BYTES = 32 }; /* which a compiler may trade for one more block on a unit */
  if (report.spill_bytes > HARMLESS_SPILL_BYTES)
    *reply = (struct reply){SPILLS, .message = text_of("%" PRIu32 " bytes", report.spill_bytes)};
  return WF_OK;
}

static wf_status load(struct worker *worker, const struct request *request, struct reply *reply) {
  if (!worker->rig.device)
    TRY(rig_open(&worker->rig, &worker->device));
  TRY(rig_load(&worker->rig, &request->problem));
  bool right = false;
  TRY(check_witness(&worker->rig, &right));
  if (!right)
    *reply = (struct reply){
        IS_WRONG, .message = text_of("the kernel that others are checked against gives a wrong result")};
  return WF_OK;
}

static wf_status check_and_time(struct rig *rig, const struct request *request, struct reply *reply) {
  struct rival rivals[MAX_RIVALS];
  size_t count = 0;
  for (; count < request->count; ++count) {
    rivals[count] = (struct rival){RIVAL_LIBRARY, request->configs[count]};
    bool right = false;
    TRY(check_rival(rig, &rivals[count], &right));
    if (!right) {
      *reply =
          (struct reply){IS_WRONG, .message = text_of("its bits differ at n = %" PRIu64, rig->problem.n)};
      return WF_OK;
    }
  }
  if (request->task == CHECK)
    return WF_OK;
  reply->report.struct_size = sizeof reply->report;
  TRY(rig_run(rig, &rivals[0], 0));
  TRY(wf_queue_last_call(rig->device->queue, &reply->report, NULL));
  if (request->with_peers) {
    const char *peer = NULL;
    rivals[count] = (struct rival){.kind = RIVAL_COPY};
    TRY(rig_find_peer(rig, &request->configs[0], &rivals[count + 1], &peer));
    count += peer ? 2 : 1;
    reply->peer_name = text_of("%s", peer ? peer : "");
  }
  struct timing timings[MAX_RIVALS] = {{0}};
  TRY(time_rivals(rig, rivals, count, request->samples, timings));
  memcpy(reply->timings, timings, request->count * sizeof *timings);
  reply->copy = timings[request->count];
  reply->peer = timings[request->count + 1];
  return WF_OK;
}

static wf_status serve(struct worker *worker, const struct request *request, struct reply *reply) {
  if (!worker->device.queue)
    TRY(device_open(request->device, &worker->device));
  if (request->task == CHECK || request->task == TIME)
    return check_and_time(&worker->rig, request, reply);
  return (request->task == PREPARE ? prepare : load)(worker, request, reply);
}

static enum outcome outcome_of(wf_status status) {
  if (status == WF_ERROR_COMPILE)
    return FAILS_TO_COMPILE;
  return status == WF_ERROR_CONFIG || status == WF_ERROR_MEMORY ? DOES_NOT_FIT : CRASHES;
}

int worker_command(int argc, char **argv) {
  (void)argc, (void)argv;
  prctl(PR_SET_PDEATHSIG, SIGKILL); /* a hung kernel must not outlive a killed tuner */
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  struct worker worker = {.device.queue = NULL};
  struct request request;
  while (recv(STDIN_FILENO, &request, sizeof request, 0) == sizeof request) {
    struct reply reply = {.outcome = SOUND};
    const wf_status status = serve(&worker, &request, &reply);
    if (status != WF_OK)
      reply = (struct reply){outcome_of(status), .message = text_of("%s", wf_last_error()),
                             .lacks_memory = status == WF_ERROR_MEMORY};
    if (send(STDIN_FILENO, &reply, sizeof reply, MSG_NOSIGNAL) != sizeof reply)
      break;
  }
  if (worker.rig.device)
    rig_close(&worker.rig);
  device_close(&worker.device);
  return 0;
}
