#pragma once

class Lexer;
class Parser {
public:
    Parser();
    ~Parser();
private:
    Lexer *lexer_;
};
