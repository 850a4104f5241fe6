#include "parser.h"
#include <string>

class Lexer { std::string pending_ = std::string(64, ' '); };
Parser::Parser() : lexer_(new Lexer) {}
Parser::~Parser() { delete lexer_; }
