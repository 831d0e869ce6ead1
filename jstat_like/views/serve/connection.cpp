#include "jstat_like/views/serve/connection.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <boost/asio/write.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include <algorithm>
#include <iterator>
#include <vector>

namespace pdstat::serve {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::beast::bind_front_handler;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::uint32_t most_request_bytes = 8192;
constexpr auto time_to_ask = 5s;
constexpr auto time_to_take_the_answer = 30s;

/// Asio would otherwise write 64 KiB at a time.
std::size_t in_large_writes(error_code error, std::size_t /*written*/) {
    return error ? 0 : std::size_t{64} << 20;
}

Coding coding_among(boost::beast::string_view accepted) {
    const auto refuses = [](const auto& parameter) {
        return boost::beast::iequals(parameter.first, "q") &&
               parameter.second.find_first_not_of("0.") == boost::beast::string_view::npos;
    };
    for (const auto& [name, parameters] : http::ext_list{accepted}) {
        if (boost::beast::iequals(name, "gzip") && std::ranges::none_of(parameters, refuses)) {
            return Coding::gzip;
        }
    }
    return Coding::identity;
}

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket, ScrapeHandler want_scrape)
    : socket_{std::move(socket)},
      want_scrape_{std::move(want_scrape)},
      deadline_{socket_.get_executor()},
      input_{most_request_bytes} {}

void Connection::read() {
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(most_request_bytes);
    parser_->body_limit(0);
    allow(time_to_ask);
    http::async_read(socket_, input_, *parser_, bind_front_handler(&Connection::on_read, shared_from_this()));
}

void Connection::answer(http::status status, SharedBody body, Coding coding) {
    body_ = std::move(body);
    const auto reason = http::obsolete_reason(status);
    head_ = fmt::format(
        "HTTP/1.1 {} {}\r\n"
        "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
        "Content-Length: {}\r\n"
        "{}"
        "Vary: Accept-Encoding\r\n"
        "Allow: GET, HEAD\r\n"
        "Connection: {}\r\n\r\n",
        static_cast<unsigned>(status), std::string_view{reason.data(), reason.size()}, bytes_in(*body_),
        coding == Coding::gzip ? "Content-Encoding: gzip\r\n" : "", keep_alive_ ? "keep-alive" : "close");
    std::vector<asio::const_buffer> pieces{asio::buffer(head_)};
    if (!head_only_) {
        std::ranges::transform(*body_, std::back_inserter(pieces),
                               [](auto& piece) { return asio::buffer(piece); });
    }
    allow(time_to_take_the_answer);
    asio::async_write(socket_, pieces, &in_large_writes,
                      bind_front_handler(&Connection::on_written, shared_from_this()));
}

void Connection::answer(http::status status, const char* text) {
    answer(status, std::make_shared<const Body>(Body{text}));
}

void Connection::close() {
    error_code ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value): it is closed either way
}

void Connection::allow(std::chrono::seconds time) {
    waiting_since_ = std::chrono::steady_clock::now();
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
        if (const auto self = weak.lock(); self && !cancelled) {
            self->close();
        }
    });
}

void Connection::on_read(error_code error, std::size_t /*bytes*/) {
    keep_alive_ = !error && parser_->keep_alive();
    head_only_ = !error && parser_->get().method() == http::verb::head;
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
        answer(http::status::request_header_fields_too_large, "the request is too long\n");
    } else if (error == http::error::body_limit || error == http::error::unexpected_body) {
        answer(http::status::payload_too_large, "a request may have no body\n");
    } else if (!error) {
        route(parser_->get());
    } else if (error != http::error::end_of_stream &&
               error.category() == error_code{http::error::bad_method}.category()) {
        answer(http::status::bad_request, "that is not HTTP\n");
    }
}

void Connection::route(const Parser::value_type& request) {
    const auto path = request.target().substr(0, request.target().find('?'));
    if (request.method() != http::verb::get && !head_only_) {
        answer(http::status::method_not_allowed, "use GET or HEAD\n");
    } else if (path == "/metrics") {
        allow(time_to_take_the_answer);
        wanted_coding_ = coding_among(request[http::field::accept_encoding]);
        want_scrape_(shared_from_this());
    } else if (path == "/healthz") {
        answer(http::status::ok, "ok\n");
    } else {
        answer(http::status::not_found, "try /metrics or /healthz\n");
    }
}

void Connection::on_written(error_code error, std::size_t /*bytes*/) {
    body_.reset();
    if (!error && keep_alive_) {
        read();
    } else if (!error) {
        // Closing with input unread would reset the connection, and the client might lose the answer.
        ::shutdown(socket_.native_handle(), SHUT_WR);
        allow(1s);
        input_.clear();
        discard_input({}, 0);
    }
}

void Connection::discard_input(error_code error, std::size_t /*bytes*/) {
    if (!error) {
        socket_.async_read_some(input_.prepare(most_request_bytes),
                                bind_front_handler(&Connection::discard_input, shared_from_this()));
    }
}

}  // namespace pdstat::serve
