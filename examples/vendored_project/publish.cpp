#include <thread>

#include "gfxgen.hpp"

int main() {
    int data = 0, flag = 0;
    std::thread writer([&] {
        data = 42;
        mylib::release_fence<mylib::scope::system>();
        __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
    });
    while (!__atomic_load_n(&flag, __ATOMIC_RELAXED)) std::this_thread::yield();
    mylib::acquire_fence<mylib::scope::system>();
    const int seen = data;
    writer.join();
    return seen != 42;
}
