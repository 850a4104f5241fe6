#include <optional>
#include <string>

struct Connection {
    std::string peer;

    explicit Connection(const char *p) : peer(p) {}
};

class Client {
public:
    void connect(const char *p) {
        link_.emplace(p);
    }

    void disconnect() {
        link_.reset();
    }

private:
    std::optional<Connection> link_;
};

int main() {
    Client c;
    c.connect("primary-database-server");
    c.disconnect();
}
