// What a test sees of the driver models. Link driver_model ahead of the OpenCL loader, or preload it.
//
// These variables are read at each OpenCL call:
//   DRIVER_MODEL                  a name from models.cpp; unset or empty passes every call through
//   DRIVER_MODEL_ANONYMOUS=1      the same faults under a neutral identity
//   DRIVER_MODEL_MISSING          pitcairn, cypress: builtins that libclc lacks, with commas between
//   DRIVER_MODEL_DROP_THRESHOLD   bytes of local memory from which a launch is dropped
//   DRIVER_MODEL_DROP_LAUNCHES=1  drop every launch, with any model or none
//   DRIVER_MODEL_FULL_AFTER       the launches of the process after which others fail for lack of memory
//   DRIVER_MODEL_FLAKY=1          fail every other build without a reason, with any model or none
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

// Totals for the process, with or without a model.
extern "C" {
long driver_model_buffers_created();
long driver_model_bytes_live();
long driver_model_memory_references();
long driver_model_event_references();
long driver_model_programs_built();
long driver_model_builds_refused();
long driver_model_launches();  // Accepted ones, dropped or not.
long driver_model_launches_dropped();
long driver_model_launches_refused();
long driver_model_flushes();
}

namespace driver_model {

// Sets an environment variable until the end of the scope.
class scoped_variable {
public:
    scoped_variable(const char* name, const std::string& value) : name_(name) {
        if (const char* previous = std::getenv(name)) previous_ = previous;
        setenv(name, value.c_str(), 1);
    }
    scoped_variable(const scoped_variable&) = delete;
    scoped_variable& operator=(const scoped_variable&) = delete;
    ~scoped_variable() { previous_ ? setenv(name_.c_str(), previous_->c_str(), 1) : unsetenv(name_.c_str()); }

private:
    std::string name_;
    std::optional<std::string> previous_;
};

struct scoped_model : scoped_variable {
    explicit scoped_model(const std::string& name) : scoped_variable("DRIVER_MODEL", name) {}
};

}  // namespace driver_model
