//! HTTP to one server, through the user's proxy and with the user's certificates. Redirects are never followed.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::CertificateDer;
use ureq::http::HeaderMap;
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, Proxy, ProxyProtocol};
use url::Url;

use super::{Session, fs, tls};
use crate::source::{Diagnostic, code};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// A throttled service may hold a request for 30 seconds before it starts on it.
const REPLY_TIMEOUT: Duration = Duration::from_secs(120);
const BODY_TIMEOUT: Duration = Duration::from_secs(600);
const MOST_BYTES: u64 = 128 << 20;

/// An `http` or `https` URL that holds no credentials, query or fragment.
#[derive(Clone, Debug)]
pub struct BaseUrl(Url);

pub struct Http<'a> {
    agent: Agent,
    base: String,
    session: &'a Session,
}

pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl BaseUrl {
    pub fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok()?;
        let is_plain = url.query().is_none() && url.fragment().is_none() && !url.authority().contains('@');
        (is_plain && matches!(url.scheme(), "http" | "https")).then_some(Self(url))
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        self.host() == "localhost" || self.host().parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }

    /// Whether a `NO_PROXY` list names this host or a domain above it.
    fn is_listed_in(&self, list: &str) -> bool {
        let (host, port) = (self.host(), self.0.port_or_known_default().unwrap_or_default());
        list.to_lowercase().split([',', ' ']).filter(|entry| !entry.is_empty()).any(|entry| {
            let domain = entry.strip_suffix(&format!(":{port}")).unwrap_or(entry).trim_start_matches(['*', '.']);
            entry == "*" || host == domain || host.ends_with(&format!(".{domain}"))
        })
    }
}

impl std::fmt::Display for BaseUrl {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl<'a> Http<'a> {
    pub fn new(base: &BaseUrl, session: &'a Session) -> Result<Self, Diagnostic> {
        #[expect(deprecated, reason = "the other provider needs CMake and NASM to build on some platforms")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let own = if base.is_encrypted() { own_certificates(session)? } else { Vec::new() };
        let of_system = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(of_system.unversioned_rustls_crypto_provider(provider.clone()).build())
            .proxy(proxy_for(base, session)?)
            .user_agent(concat!("artk-autogen/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(REPLY_TIMEOUT))
            .timeout_global(Some(BODY_TIMEOUT))
            .build();
        let agent = if own.is_empty() {
            config.new_agent()
        } else {
            let unusable = |cause| Diagnostic::error(code::SETUP, format!("the certificates cannot be used: {cause}"));
            Agent::with_parts(config, tls::connector(own, provider).map_err(unusable)?, DefaultResolver::default())
        };
        Ok(Self { agent, base: base.to_string(), session })
    }

    /// `path` follows the base URL, so no request can name another host. It is percent-encoded already.
    /// Any status is a response. After an `ENV_UNREACHABLE` error the request may or may not have arrived.
    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Response, Diagnostic> {
        let start = ureq::http::Request::builder().method(method).uri(format!("{}/{path}", self.base));
        let builder = headers.iter().fold(start, |builder, (name, value)| builder.header(*name, *value));
        let (agent, body, has_body) = (self.agent.clone(), body.to_vec(), method != "GET");
        let result = self.session.wait_for(move || {
            let response = if has_body { agent.run(builder.body(body)?)? } else { agent.run(builder.body(())?)? };
            let (head, mut body) = response.into_parts();
            let body = body.with_config().limit(MOST_BYTES).read_to_vec()?;
            Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
        })?;
        result.map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &ureq::Error) -> Diagnostic {
        use rustls::Error::{General, InvalidCertificate, NoCertificatesPresented};
        let (base, cause) = (&self.base, error.to_string());
        let cause = cause.trim_start_matches("io: ");
        let of_tls = match error {
            ureq::Error::Rustls(error) => Some(error),
            ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
            _ => None,
        };
        // A system with no roots at all gives the general error.
        if matches!(of_tls, Some(InvalidCertificate(_) | NoCertificatesPresented | General(_))) {
            return Diagnostic::error(code::SETUP, format!("the certificate of {base} is not trusted: {cause}"))
                .help("set NODE_EXTRA_CA_CERTS to the PEM file of your company's CA, or of a self-signed certificate");
        }
        let (route, help) = match self.agent.config().proxy() {
            Some(proxy) => (
                format!(" through the proxy {}:{}", proxy.host(), proxy.port()),
                "check the proxy's address and credentials, or list the host in NO_PROXY",
            ),
            None => (String::new(), "check the URL and the network; behind a proxy, set HTTPS_PROXY"),
        };
        Diagnostic::error(code::ENV_UNREACHABLE, format!("no reply from {base}{route}: {cause}")).help(help)
    }
}

fn proxy_for(base: &BaseUrl, session: &Session) -> Result<Option<Proxy>, Diagnostic> {
    let variable = |name: &'static str| Some((name, session.var(&name.to_lowercase()).or(session.var(name))?));
    // A proxy could read a plain request, and its loopback is not ours.
    let stays_here = base.is_loopback() && !base.is_encrypted();
    if stays_here || variable("NO_PROXY").is_some_and(|(_, list)| base.is_listed_in(list)) {
        return Ok(None);
    }
    let own = if base.is_encrypted() { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    let Some((name, url)) = variable(own).or_else(|| variable("ALL_PROXY")) else { return Ok(None) };
    match Proxy::new(url) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => Ok(Some(proxy)),
        // The value may hold a password, so it is not quoted.
        _ => Err(Diagnostic::error(code::SETUP, format!("{name} is not the URL of an HTTP proxy"))
            .help("write it as http://host:port or http://user:password@host:port, percent-encoded")),
    }
}

/// Those that the environment adds to the system's.
fn own_certificates(session: &Session) -> Result<Vec<CertificateDer<'static>>, Diagnostic> {
    let mut roots = Vec::new();
    for name in ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"] {
        let Some(file) = session.var(name) else { continue };
        let pem = fs::read(&session.cwd.join(file))?.unwrap_or_default();
        let before = roots.len();
        roots.extend(ureq::tls::parse_pem(&pem).map_while(Result::ok).filter_map(|item| match item {
            PemItem::Certificate(certificate) => Some(CertificateDer::from(certificate.der().to_vec())),
            _ => None,
        }));
        if roots.len() == before {
            return Err(Diagnostic::error(code::SETUP, format!("{name} names {file}, where there is no certificate"))
                .help("point it at a PEM file (one with BEGIN CERTIFICATE lines), or unset it"));
        }
    }
    Ok(roots)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy_host(url: &str, env: &[(&str, &str)]) -> Option<String> {
        let env = env.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let proxy = proxy_for(&BaseUrl::parse(url).unwrap(), &Session { env, ..Session::default() });
        proxy.unwrap().map(|proxy| proxy.host().to_owned())
    }

    #[test]
    fn the_proxy_follows_the_scheme_and_the_exceptions() {
        let both = [("HTTPS_PROXY", "http://secure:1"), ("http_proxy", "plain:2")];
        assert_eq!(proxy_host("https://tfs.example.com/a", &both).as_deref(), Some("secure"));
        assert_eq!(proxy_host("http://tfs.example.com/a", &both).as_deref(), Some("plain"));
        assert_eq!(proxy_host("http://127.0.0.1:8080/a", &both), None);
        for (list, is_direct) in
            [("*", true), ("a, .example.com", true), ("TFS.example.com:443", true), ("ample.com", false)]
        {
            let found = proxy_host("https://tfs.example.com", &[both[0], ("NO_PROXY", list)]);
            assert_eq!(found.is_none(), is_direct, "{list}");
        }
    }

    #[test]
    fn a_base_url_is_a_plain_prefix() {
        let shown = |text| BaseUrl::parse(text).map(|url| url.to_string());
        assert_eq!(shown("http://tfs:8080/tfs/My Collection/").as_deref(), Some("http://tfs:8080/tfs/My%20Collection"));
        for wrong in ["contoso", "ftp://host", "https://me:pat@host/a", "https://host/a?b", "https://host/a#b", ""] {
            assert_eq!(shown(wrong), None, "{wrong}");
        }
    }
}
