#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "jstat_like/views/serve/exposition.hpp"

namespace pdstat::serve {

using SharedBody = std::shared_ptr<const Body>;

enum class Coding : std::uint8_t { identity, gzip };

/// One HTTP client, whose requests are answered in turn and within deadlines. It keeps itself alive while it
/// reads or writes. For the thread that runs the socket's executor.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    /// Takes over a connection that has asked for `/metrics`, and calls its answer() in the end.
    using ScrapeHandler = std::function<void(std::shared_ptr<Connection>)>;

    Connection(boost::asio::ip::tcp::socket socket, ScrapeHandler want_scrape);

    /// Waits for the next request.
    void read();
    void answer(boost::beast::http::status status, SharedBody body, Coding coding = Coding::identity);
    void close();

    [[nodiscard]] bool is_open() const { return socket_.is_open(); }
    /// The coding that the latest request prefers.
    [[nodiscard]] Coding wanted_coding() const { return wanted_coding_; }
    /// The answer that the client has yet to take, or null.
    [[nodiscard]] const Body* unsent_body() const { return body_.get(); }
    [[nodiscard]] std::chrono::steady_clock::time_point waiting_since() const { return waiting_since_; }

private:
    using Parser = boost::beast::http::request_parser<boost::beast::http::empty_body>;

    void answer(boost::beast::http::status status, const char* text);
    void allow(std::chrono::seconds time);
    void on_read(boost::system::error_code error, std::size_t bytes);
    void route(const Parser::value_type& request);
    void on_written(boost::system::error_code error, std::size_t bytes);
    void discard_input(boost::system::error_code error, std::size_t bytes);

    boost::asio::ip::tcp::socket socket_;
    ScrapeHandler want_scrape_;
    boost::asio::steady_timer deadline_;
    std::chrono::steady_clock::time_point waiting_since_;
    boost::beast::flat_buffer input_;
    std::unique_ptr<Parser> parser_;  // one serves one request

    bool keep_alive_ = false;
    bool head_only_ = false;
    Coding wanted_coding_ = Coding::identity;
    std::string head_;
    SharedBody body_;
};

}  // namespace pdstat::serve
