#include <memory>
#include <memory_resource>
#include <string>

struct Route {
    std::string pattern;
};

class Router {
public:
    explicit Router(const char *p) : root_(alloc_.allocate(1)) {
        std::construct_at(root_, Route{p});
    }

    bool matches(const char *p) const {
        return root_->pattern == p;
    }

    ~Router() {
        std::destroy_at(root_);
        alloc_.deallocate(root_, 1);
    }

private:
    std::pmr::polymorphic_allocator<Route> alloc_;
    Route *root_;
};

int main() {
    Router r("/api/v1/users/:id/settings");
    return r.matches("/");
}
