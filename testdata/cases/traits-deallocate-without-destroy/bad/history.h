#pragma once
#include <memory>
#include <string>

class History {
public:
    void push(const std::string &line);
    void pop();
private:
    struct Node {
        Node(const std::string &text, Node *below) : line(text), next(below) {}
        std::string line;
        Node *next;
    };
    using Traits = std::allocator_traits<std::allocator<Node>>;
    std::allocator<Node> allocator_;
    Node *top_ = nullptr;
};
