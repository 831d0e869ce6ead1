// The HTTP side of `pdstat serve`. One thread moves bytes for all clients, and another takes the scrapes.
#include "jstat_like/serve/serve.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>

#include <algorithm>
#include <csignal>
#include <set>
#include <stdexcept>

#include "jstat_like/common/output.hpp"
#include "jstat_like/serve/exporter.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::beast::bind_front_handler;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::uint32_t most_request_bytes = 8192;
constexpr auto time_to_ask = 5s;
constexpr auto time_to_take_the_answer = 30s;
// Past either of these, the connection that has waited longest is closed, so that no crowd keeps others out.
constexpr std::size_t most_connections = 128;
constexpr std::size_t most_unsent_bytes = std::size_t{64} << 20;

using Parser = http::request_parser<http::empty_body>;
using SharedPage = std::shared_ptr<const Page>;

std::size_t bytes_in(const Page& page) {
    std::size_t bytes = 0;
    for (const std::string& piece : page) {
        bytes += piece.size();
    }
    return bytes;
}

tcp::endpoint parse_endpoint(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const auto port = perfdata::os::parse_integer<std::uint16_t>(text.substr(colon + 1));
    std::string_view host = colon == std::string_view::npos ? "localhost" : text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.empty()) {
        host = "0.0.0.0";
    }
    error_code error;
    const auto address = asio::ip::make_address(std::string{host == "localhost" ? "127.0.0.1" : host}, error);
    if (error || !port) {
        throw std::invalid_argument{
            fmt::format("cannot listen on '{}': give a numeric address and a port, as in {} or [::1]:9779",
                        text, default_listen_address)};
    }
    return {address, *port};
}

class Connection;

class Server {
public:
    explicit Server(const tcp::endpoint& endpoint);
    void run();

    /// Answers with a scrape that begins after this call. Those who wait together share one.
    void want_scrape(std::shared_ptr<Connection> connection);

private:
    void accept();
    void on_accept(error_code error, tcp::socket socket);
    void start_scrape();
    void on_scraped(const std::vector<std::shared_ptr<Connection>>& askers, http::status status,
                    const SharedPage& page);
    void shed_connections();

    asio::io_context io_{1};
    asio::signal_set signals_{io_, SIGTERM, SIGINT};
    tcp::acceptor acceptor_{io_};
    asio::steady_timer accept_pause_{io_};
    std::vector<std::weak_ptr<Connection>> connections_;
    std::vector<std::shared_ptr<Connection>> waiting_;
    bool scraping_ = false;
    Exporter exporter_;
    asio::thread_pool scraper_{1};  // last, so that it is joined first
};

class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Server& server, tcp::socket socket)
        : server_{&server}, socket_{std::move(socket)}, deadline_{socket_.get_executor()} {}

    void read() {
        parser_ = std::make_unique<Parser>();
        parser_->header_limit(most_request_bytes);
        parser_->body_limit(0);
        allow(time_to_ask);
        http::async_read(socket_, input_, *parser_,
                         bind_front_handler(&Connection::on_read, shared_from_this()));
    }

    void answer(http::status status, SharedPage page) {
        page_ = std::move(page);
        const auto reason = http::obsolete_reason(status);
        head_ = fmt::format(
            "HTTP/1.1 {} {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: "
            "{}\r\n"
            "Allow: GET, HEAD\r\nConnection: {}\r\n\r\n",
            static_cast<unsigned>(status), std::string_view{reason.data(), reason.size()}, bytes_in(*page_),
            keep_alive_ ? "keep-alive" : "close");
        std::vector<asio::const_buffer> pieces{asio::buffer(head_)};
        if (!head_only_) {
            std::ranges::transform(*page_, std::back_inserter(pieces),
                                   [](auto& piece) { return asio::buffer(piece); });
        }
        allow(time_to_take_the_answer);
        const auto in_large_writes = [](error_code error, std::size_t) {
            return error ? 0 : most_unsent_bytes;
        };
        asio::async_write(socket_, pieces, in_large_writes,
                          bind_front_handler(&Connection::on_written, shared_from_this()));
    }

    void close() {
        error_code ignored;
        socket_.close(ignored);  // NOLINT(bugprone-unused-return-value): it is closed either way
    }

    [[nodiscard]] bool is_open() const { return socket_.is_open(); }
    [[nodiscard]] const Page* unsent_page() const { return page_.get(); }
    [[nodiscard]] std::chrono::steady_clock::time_point waiting_since() const { return waiting_since_; }

private:
    void answer(http::status status, const char* text) {
        answer(status, std::make_shared<const Page>(Page{text}));
    }

    void allow(std::chrono::seconds time) {
        waiting_since_ = std::chrono::steady_clock::now();
        deadline_.expires_after(time);
        deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
            if (const auto self = weak.lock(); self && !cancelled) {
                self->close();
            }
        });
    }

    void on_read(error_code error, std::size_t /*bytes*/) {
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

    void route(const http::request<http::empty_body>& request) {
        const auto path = request.target().substr(0, request.target().find('?'));
        if (request.method() != http::verb::get && !head_only_) {
            answer(http::status::method_not_allowed, "use GET or HEAD\n");
        } else if (path == "/metrics") {
            allow(time_to_take_the_answer);
            server_->want_scrape(shared_from_this());
        } else if (path == "/healthz") {
            answer(http::status::ok, "ok\n");
        } else {
            answer(http::status::not_found, "try /metrics or /healthz\n");
        }
    }

    void on_written(error_code error, std::size_t /*bytes*/) {
        page_.reset();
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

    void discard_input(error_code error, std::size_t /*bytes*/) {
        if (!error) {
            socket_.async_read_some(input_.prepare(most_request_bytes),
                                    bind_front_handler(&Connection::discard_input, shared_from_this()));
        }
    }

    Server* server_;
    tcp::socket socket_;
    asio::steady_timer deadline_;
    std::chrono::steady_clock::time_point waiting_since_;
    boost::beast::flat_buffer input_{most_request_bytes};
    std::unique_ptr<Parser> parser_;  // one serves one request

    bool keep_alive_ = false;
    bool head_only_ = false;
    std::string head_;
    SharedPage page_;
};

Server::Server(const tcp::endpoint& endpoint) {
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address{true});
    acceptor_.set_option(tcp::no_delay{true});  // which the accepted sockets inherit
    acceptor_.bind(endpoint);
    acceptor_.listen();
}

void Server::run() {
    const tcp::endpoint bound = acceptor_.local_endpoint();
    const std::string host = bound.address().to_string();
    report(fmt::format("serving http://{}:{}/metrics", bound.address().is_v6() ? "[" + host + "]" : host,
                       bound.port()));
    signals_.async_wait([this](error_code, int) { io_.stop(); });
    accept();
    io_.run();
}

void Server::accept() { acceptor_.async_accept(bind_front_handler(&Server::on_accept, this)); }

void Server::on_accept(error_code error, tcp::socket socket) {
    if (error) {  // out of descriptors, most likely
        accept_pause_.expires_after(100ms);
        accept_pause_.async_wait([this](error_code) { accept(); });
        return;
    }
    const auto connection = std::make_shared<Connection>(*this, std::move(socket));
    connection->read();
    connections_.push_back(connection);
    shed_connections();
    accept();
}

void Server::want_scrape(std::shared_ptr<Connection> connection) {
    waiting_.push_back(std::move(connection));
    if (!scraping_) {
        start_scrape();
    }
}

void Server::start_scrape() {
    scraping_ = true;
    asio::post(scraper_, [this, askers = std::exchange(waiting_, {})]() mutable {
        http::status status = http::status::ok;
        Page page;
        try {
            page = exporter_.scrape();
        } catch (const std::exception& error) {
            status = http::status::internal_server_error;
            page = {fmt::format("{}\n", error.what())};
        }
        asio::post(io_, bind_front_handler(&Server::on_scraped, this, std::move(askers), status,
                                           std::make_shared<const Page>(std::move(page))));
    });
}

void Server::on_scraped(const std::vector<std::shared_ptr<Connection>>& askers, http::status status,
                        const SharedPage& page) {
    scraping_ = false;
    for (const auto& asker : askers) {
        asker->answer(status, page);
    }
    shed_connections();
    if (!waiting_.empty()) {
        start_scrape();
    }
}

void Server::shed_connections() {
    std::vector<std::shared_ptr<Connection>> open;
    for (const auto& weak : connections_) {
        if (auto connection = weak.lock(); connection && connection->is_open()) {
            open.push_back(std::move(connection));
        }
    }
    std::ranges::sort(open, std::greater{}, &Connection::waiting_since);
    connections_.clear();
    std::set<const Page*> pages;
    std::size_t unsent_bytes = 0;
    for (const auto& connection : open) {
        const Page* page = connection->unsent_page();
        if (page != nullptr && pages.insert(page).second) {
            unsent_bytes += bytes_in(*page);
        }
        // The newest page is sent whatever its size.
        const bool holds_too_much = page != nullptr && pages.size() > 1 && unsent_bytes > most_unsent_bytes;
        if (connections_.size() == most_connections || holds_too_much) {
            connection->close();
        } else {
            connections_.push_back(connection);
        }
    }
}

}  // namespace

void serve(std::string_view address) {
    const tcp::endpoint endpoint = parse_endpoint(address);
    std::optional<Server> server;
    try {
        server.emplace(endpoint);
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error{fmt::format("cannot listen on {}: {}; choose another address with --listen",
                                             address, error.code().message())};
    }
    server->run();
}

}  // namespace pdstat
