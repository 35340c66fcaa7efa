#pragma once

#include <memory>
#include <utility>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite {

/// A vector's elements in host memory, until the mapping is destroyed. Meanwhile statements refuse the
/// vector.
template <class T>
requires element<std::remove_const_t<T>>
class mapping : public std::span<T> {
public:
    explicit mapping(detail::handle<detail::storage> memory) {
        if (memory == nullptr || memory->size == 0) return;
        mapped_ = detail::map_elements(*memory, !std::is_const_v<T>);
        elements() = {static_cast<T*>(mapped_), detail::host_size(memory->size)};
        memory_ = std::move(memory);
    }

    mapping(mapping&& other) noexcept
        : std::span<T>(std::exchange(other.elements(), {})),
          memory_(std::move(other.memory_)),
          mapped_(other.mapped_) {}

    mapping& operator=(mapping other) & noexcept {
        std::swap(elements(), other.elements());
        std::swap(memory_, other.memory_);
        std::swap(mapped_, other.mapped_);
        return *this;
    }

    ~mapping() {
        if (memory_ != nullptr) detail::unmap_elements(*memory_, mapped_);
    }

private:
    std::span<T>& elements() { return *this; }

    detail::handle<detail::storage> memory_;
    void* mapped_ = nullptr;
};

}  // namespace vexlite
