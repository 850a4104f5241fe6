// Objects from a memory resource are destroyed and given back to it.
#include <memory>
#include <string>
#include <memory_resource>

int main() {
    char bytes[1024];
    std::pmr::monotonic_buffer_resource resource(bytes, sizeof bytes);
    std::pmr::polymorphic_allocator<std::string> allocator(&resource);
    std::string *text = allocator.allocate(1);
    allocator.construct(text, 64, 't');
    std::destroy_at(text);
    allocator.deallocate(text, 1);
    auto shared = std::allocate_shared<std::string>(allocator, 64, 's');
    std::pmr::vector<int> numbers({1, 2}, &resource);
}
