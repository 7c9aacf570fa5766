// Containers that keep the common call free of allocations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

namespace nd {

[[noreturn]] void fail_missing_item();

// A vector with room for N items inside itself. Indexes are checked, since graph files supply some.
template <class T, int N> class Small {
public:
    Small() {}
    Small(std::initializer_list<T> items) : Small(items.begin(), items.end()) {}
    Small(const T *first, const T *last) {
        reserve(last - first);
        for (; first != last; ++first) new (data_ + size_++) T(*first);
    }
    static Small filled(int64_t count, const T &value) {
        Small made;
        made.reserve(count);
        while (made.size_ < count) new (made.data_ + made.size_++) T(value);
        return made;
    }
    Small(const Small &other) : Small(other.begin(), other.end()) {}
    Small(Small &&other) noexcept { take(other); }
    Small &operator=(Small other) noexcept {
        drop();
        take(other);
        return *this;
    }
    ~Small() { drop(); }

    int64_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T *data() { return data_; }
    const T *data() const { return data_; }
    T *begin() { return data_; }
    T *end() { return data_ + size_; }
    const T *begin() const { return data_; }
    const T *end() const { return data_ + size_; }
    T &operator[](int64_t at) { return data_[checked(at)]; }
    const T &operator[](int64_t at) const { return data_[checked(at)]; }
    T &back() { return (*this)[size_ - 1]; }
    const T &back() const { return (*this)[size_ - 1]; }

    void push_back(T value) {
        if (size_ == capacity_) reserve(2 * capacity_);
        new (data_ + size_++) T(std::move(value));
    }
    void append(const Small &more) {
        for (const T &item : more) push_back(item);
    }
    void insert(int64_t at, T value) {
        push_back(std::move(value));
        checked(at);
        for (int64_t i = size_ - 1; i > at; --i) std::swap(data_[i], data_[i - 1]);
    }
    void erase(int64_t at) {
        for (int64_t i = checked(at); i + 1 < size_; ++i) data_[i] = std::move(data_[i + 1]);
        data_[--size_].~T();
    }
    // The items from `first` up to but not including `last`.
    Small slice(int64_t first, int64_t last) const {
        if (first < 0 || first > last || last > size_) fail_missing_item();
        return Small(data_ + first, data_ + last);
    }
    bool operator==(const Small &other) const {
        if (size_ != other.size_) return false;
        for (int64_t i = 0; i < size_; ++i)
            if (!(data_[i] == other.data_[i])) return false;
        return true;
    }
    bool operator!=(const Small &other) const { return !(*this == other); }

private:
    T *inside() { return reinterpret_cast<T *>(room_); }
    int64_t checked(int64_t at) const {
        if (uint64_t(at) >= uint64_t(size_)) fail_missing_item();
        return at;
    }
    void move_to(T *place) {
        for (int64_t i = 0; i < size_; ++i) {
            new (place + i) T(std::move(data_[i]));
            data_[i].~T();
        }
    }
    void reserve(int64_t count) {
        if (count > capacity_) grow(count);
    }
    __attribute__((noinline)) void grow(int64_t count) {
        if (uint64_t(count) > PTRDIFF_MAX / sizeof(T)) throw std::bad_alloc();
        T *larger = static_cast<T *>(::operator new(count * sizeof(T)));
        move_to(larger);
        if (capacity_ > N) ::operator delete(data_);
        data_ = larger;
        capacity_ = count;
    }
    void drop() {
        for (int64_t i = 0; i < size_; ++i) data_[i].~T();
        if (capacity_ > N) ::operator delete(data_);
    }
    void take(Small &other) {
        size_ = other.size_;
        capacity_ = other.capacity_;
        data_ = capacity_ > N ? other.data_ : inside();
        if (capacity_ == N) other.move_to(data_);
        other.data_ = other.inside();
        other.size_ = 0;
        other.capacity_ = N;
    }

    T *data_ = inside();
    int64_t size_ = 0, capacity_ = N;
    alignas(T) char room_[N * sizeof(T)];
};

// A shape, strides, or a list of axes.
using Dims = Small<int64_t, 6>;

// A callable that is only borrowed, for the length of one call.
template <class Signature> class Fn;
template <class Result, class... Args> class Fn<Result(Args...)> {
public:
    template <class F, class = std::enable_if_t<!std::is_same_v<F, Fn>>> Fn(const F &callable)
        : callable_(&callable), call_([](const void *self, Args... args) -> Result {
              return (*static_cast<const F *>(self))(std::forward<Args>(args)...);
          }) {}
    Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
    const void *callable_;
    Result (*call_)(const void *, Args...);
};

} // namespace nd
